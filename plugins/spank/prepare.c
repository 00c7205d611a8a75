#include "plugins/spank/prepare.h"

#include "lib/formats/environment.h"
#include "lib/slurm/node_layout.h"
#include "lib/util/text.h"
#include "plugins/spank/pbs.h"
#include "plugins/spank/revision.h"
#include "plugins/spank/workers.h"

#include <stdio.h>
#include <string.h>

/* One of Slurm's variables, for a component or with a negative one for a plain job. */
static const char *component_variable(struct task *task, const char *name, long component)
{
    char full[64];

    snprintf(full, sizeof full, "%s_HET_GROUP_%ld", name, component);
    return task_get(task, component < 0 ? name : full);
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

static int read_allocation(struct task *task, uint32_t job, const char *host)
{
    struct allocation given[PLAN_MAX_COMPONENTS];
    uint64_t count = 1;
    const char *size, *layout;
    bool heterogeneous;

    if (restore_allocation(task) < 0 || revision_apply(task) < 0)
        return -1;
    size = task_get(task, "SLURM_HET_SIZE");
    heterogeneous = size && text_number_or_zero(component_variable(task, "SLURM_JOB_ID", 0)) == job;
    if (heterogeneous && (!text_number(size, &count) || count > PLAN_MAX_COMPONENTS))
        return errmsg_set(task->err, STATUS_FAILED,
                          "the job has more than the limit of %d components", PLAN_MAX_COMPONENTS);
    for (long g = 0; g < (long)count; g++) {
        given[g] = (struct allocation){
            .hosts = component_variable(task, "SLURM_JOB_NODELIST", heterogeneous ? g : -1),
            .cpus = component_variable(task, "SLURM_JOB_CPUS_PER_NODE", heterogeneous ? g : -1),
            .tasks = component_variable(task, "SLURM_TASKS_PER_NODE", heterogeneous ? g : -1),
        };
    }
    if (node_layout_create(&task->pool, &task->record, given, count, host, &task->layout,
                           task->err) < 0)
        return -1;
    if (!(layout = layout_encode(&task->pool, &task->layout)))
        return errmsg_nomem(task->err);
    task_set(task, LAYOUT_VARIABLE, "%s", layout);
    task_set(task, ENV_JOB, "%u", job);
    return 0;
}

/* salloc and srun pass a job's variables on to new jobs, unseen by the job_submit plugin. */
static bool is_step_of_our_job(struct task *task, uint32_t job)
{
    const char *leader = task_get(task, ENV_JOB), *id;

    if (!leader || text_number_or_zero(leader) == job)
        return leader;
    if (!text_equal(leader, component_variable(task, "SLURM_JOB_ID", 0)))
        return false;
    for (long g = 1; (id = component_variable(task, "SLURM_JOB_ID", g)); g++)
        if (text_number_or_zero(id) == job)
            return true;
    return false;
}

static int find_node(struct task *task, const char *host)
{
    const char *layout = task_get(task, LAYOUT_VARIABLE);
    long node;

    if (layout_decode(&task->pool, layout ? layout : "", &task->layout, task->err) < 0)
        return -1;
    if ((node = layout_find(&task->layout, host)) < 0)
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

    if (!task_get(task, "PATH"))
        task_set(task, "PATH", "%s%s", strstr(usual, NODESPEC_BINDIR) ? "" : NODESPEC_BINDIR ":",
                 usual);
}

static int prepare(struct task *task)
{
    const char *record = task_get(task, RECORD_VARIABLE), *host = task_get(task, "SLURMD_NODENAME");
    uint32_t job = 0;

    spank_get_item(task->spank, S_JOB_ID, &job);
    if (!record || !host || (!task->is_first && !is_step_of_our_job(task, job)))
        return 0;
    if (record_parse(&task->pool, record, &task->record, task->err) < 0 ||
        (task->is_first ? read_allocation(task, job, host) : find_node(task, host)) < 0)
        return -1;
    if (task->is_first)
        give_path(task);
    if (!task->record.native && pbs_prepare(task) < 0)
        return -1;
    return workers_prepare(task);
}

int prepare_task(spank_t spank, bool is_first, struct errmsg *err)
{
    struct task task = {.spank = spank, .err = err, .is_first = is_first};
    int result = prepare(&task);

    pool_release(&task.pool);
    return task.failed ? -1 : result;
}
