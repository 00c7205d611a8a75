#include "plugins/spank/prepare.h"

#include "lib/formats/environment.h"
#include "lib/slurm/node_layout.h"
#include "lib/util/text.h"
#include "plugins/spank/controller.h"
#include "plugins/spank/fault.h"
#include "plugins/spank/folders.h"
#include "plugins/spank/pbs.h"
#include "plugins/spank/revision.h"
#include "plugins/spank/start.h"
#include "plugins/spank/workers.h"

#include <stdio.h>
#include <string.h>

/* In place of a component's number, for a job that has only one. */
enum { WHOLE_JOB = -1 };

static const char *component_variable(struct task *task, const char *name, long component)
{
    char full[64];

    if (component == WHOLE_JOB)
        return task_get(task, name);
    snprintf(full, sizeof full, "%s_HET_GROUP_%ld", name, component);
    return task_get(task, full);
}

/* srun has described its one step in the variables that should describe the job. */
static int restore_allocation(struct task *task)
{
    struct words saved = {0};
    size_t count;
    const char *const *entries = task_entries(task, &count);

    for (size_t i = 0; i < count; i++)
        if (text_after(entries[i], ENV_START_SAVED) &&
            words_add(&saved, &task->pool,
                      pool_strndup(&task->pool, entries[i], strcspn(entries[i], "="))) < 0)
            return errmsg_nomem(task->err);
    for (size_t i = 0; i < saved.count; i++) {
        const char *value = task_get(task, saved.item[i]),
                   *name = saved.item[i] + strlen(ENV_START_SAVED);

        if (value && *value)
            task_set(task, name, "%s", value);
        else
            spank_unsetenv(task->spank, name);
        spank_unsetenv(task->spank, saved.item[i]);
    }
    spank_unsetenv(task->spank, ENV_START);
    return 0;
}

/* After a node's failure, Slurm can start a job's first component again without the others. Its
 * variables still name the nodes that they had. */
static int check_components_run(struct task *task, const char *host)
{
    if (!controller_component(0)) {
        errmsg_set(task->err, STATUS_FAILED, "cannot ask the controller about the job: %s",
                   controller_failure());
        return fault_note(FAULT_TRY_AGAIN, host, task->err);
    }
    for (size_t i = 1; controller_component(i); i++) {
        uint32_t state = controller_component(i)->job_state & JOB_STATE_BASE;

        if (state == JOB_RUNNING || state == JOB_SUSPENDED)
            continue;
        errmsg_set(task->err, STATUS_FAILED,
                   "the job was started without all of its nodes, so its script was not run");
        return fault_note(FAULT_TRY_AGAIN, host, task->err);
    }
    return 0;
}

/* A job that was submitted from another may have inherited that one's variables. */
static bool is_heterogeneous(struct task *task, uint32_t job)
{
    return task_get(task, "SLURM_HET_SIZE") &&
           text_number_or_zero(component_variable(task, "SLURM_JOB_ID", 0)) == job;
}

static int read_allocation(struct task *task, uint32_t job, const char *host)
{
    struct allocation given[PLAN_MAX_COMPONENTS];
    size_t count = 0;
    const char *layout;

    if (check_components_run(task, host) < 0)
        return -1;
    if (restore_allocation(task) < 0 || revision_apply(task) < 0)
        return -1;
    for (; controller_component(count); count++) {
        long component = is_heterogeneous(task, job) ? (long)count : WHOLE_JOB;

        if (count == PLAN_MAX_COMPONENTS)
            return errmsg_set(task->err, STATUS_FAILED,
                              "the job has more than the limit of %d components",
                              PLAN_MAX_COMPONENTS);
        /* The site's prologue reads the node file as root, so its hosts are the controller's. */
        given[count] = (struct allocation){
            .hosts = controller_component(count)->nodes,
            .cpus = component_variable(task, "SLURM_JOB_CPUS_PER_NODE", component),
            .tasks = component_variable(task, "SLURM_TASKS_PER_NODE", component),
        };
    }
    if (node_layout_create(&task->pool, &task->record, given, count, host, &task->layout,
                           task->err) < 0)
        return -1;
    layout = layout_encode(&task->pool, &task->layout);
    if (!layout)
        return errmsg_nomem(task->err);
    task_set(task, LAYOUT_VARIABLE, "%s", layout);
    task_set(task, ENV_JOB, "%u", job);
    return 0;
}

/* salloc and srun pass a job's variables on to new jobs, unseen by the job_submit plugin. */
static bool is_step_of_our_job(struct task *task, uint32_t job)
{
    const char *leader = task_get(task, ENV_JOB);

    if (!leader)
        return false;
    if (text_number_or_zero(leader) == job)
        return true;
    if (!text_equal(leader, component_variable(task, "SLURM_JOB_ID", 0)))
        return false;
    for (long component = 1;; component++) {
        const char *id = component_variable(task, "SLURM_JOB_ID", component);

        if (!id)
            return false;
        if (text_number_or_zero(id) == job)
            return true;
    }
}

static int find_node(struct task *task, const char *host)
{
    const char *layout = task_get(task, LAYOUT_VARIABLE);
    long node;

    if (layout_decode(&task->pool, layout ? layout : "", &task->layout, task->err) < 0)
        return -1;
    node = layout_find(&task->layout, host);
    if (node < 0)
        return errmsg_set(task->err, STATUS_FAILED,
                          LAYOUT_VARIABLE " lacks this node, %.80s; leave it as the job set it",
                          host);
    task->node = (size_t)node;
    return 0;
}

/* qsub passes none, and sbatch --export=NONE may not. */
static void give_path(struct task *task)
{
    static const char usual[] = "/usr/local/bin:/usr/bin:/bin";

    if (task_get(task, "PATH"))
        return;
    if (strstr(usual, NODESPEC_BINDIR))
        task_set(task, "PATH", "%s", usual);
    else
        task_set(task, "PATH", NODESPEC_BINDIR ":%s", usual);
}

static int prepare(struct task *task)
{
    const char *record = task_get(task, RECORD_VARIABLE), *host = task_get(task, "SLURMD_NODENAME");
    uint32_t job = 0;

    spank_get_item(task->spank, S_JOB_ID, &job);
    if (!record || !host)
        return 0;
    if (!task->is_first && task_get(task, ENV_START))
        return errmsg_set(task->err, STATUS_FAILED,
                          "the job has already started on %.80s; unset " ENV_START, host);
    if (!task->is_first && !is_step_of_our_job(task, job))
        return 0;
    if (record_parse(&task->pool, record, &task->record, task->err) < 0)
        return -1;
    if (task->is_first) {
        folders_start_output(task);
        if (read_allocation(task, job, host) < 0)
            return -1;
        give_path(task);
    } else if (find_node(task, host) < 0) {
        return -1;
    }
    if (task->record.native)
        return workers_prepare(task);
    if (pbs_prepare(task) < 0 || workers_prepare(task) < 0)
        return -1;
    return start_prepare(task);
}

int prepare_task(spank_t spank, const struct node_options *options, struct step_role role,
                 struct errmsg *err)
{
    struct task task = {
        .spank = spank,
        .err = err,
        .is_first = role.is_first,
        .is_batch = role.is_batch,
        .is_sister = role.is_sister,
        .options = options,
    };
    int result = prepare(&task);

    pool_release(&task.pool);
    return task.failed ? -1 : result;
}
