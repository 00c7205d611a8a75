#include "plugins/spank/pbs.h"

#include "lib/formats/environment.h"
#include "lib/formats/notes.h"
#include "lib/request/jobid.h"
#include "lib/util/text.h"
#include "plugins/spank/controller.h"
#include "plugins/spank/gpus.h"
#include "plugins/spank/jobfiles.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

static int export_file(struct task *task, const char *name, enum jobfile file,
                       struct builder *content)
{
    const char *path = jobfiles_write(file, content, task->err);

    if (path)
        task_set(task, name, "%s", path);
    return path ? 0 : -1;
}

static int write_files(struct task *task)
{
    struct builder lines = {0};

    for (size_t i = 0; i < task->layout.count; i++) {
        const struct layout_node *node = &task->layout.nodes[i];

        for (uint32_t rank = 0; rank < node->ranks; rank++) {
            builder_add(&lines, node->host, strlen(node->host));
            builder_add(&lines, "\n", 1);
        }
    }
    if (export_file(task, "PBS_NODEFILE", JOBFILE_NODES, &lines) < 0)
        return -1;
    if (gpus_list(&task->pool, &task->layout, &lines, task->err) < 0) {
        builder_discard(&lines);
        return -1;
    }
    return export_file(task, "PBS_GPUFILE", JOBFILE_GPUS, &lines);
}

static void set_identity(struct task *task)
{
    const slurm_job_info_t *job = controller_component(0);
    const char *name = job ? job->name : task_get(task, "SLURM_JOB_NAME");
    const char *server = task->record.server;
    struct jobid id = {.index = NO_VAL};
    char text[JOBID_TEXT_SIZE];

    spank_get_item(task->spank, S_JOB_ARRAY_TASK_ID, &id.index);
    id.form = id.index == NO_VAL || task->record.attributes.text[ATTR_INTERACTIVE] ? JOBID_PLAIN
                                                                                   : JOBID_ELEMENT;
    spank_get_item(task->spank, id.form == JOBID_PLAIN ? S_JOB_ID : S_JOB_ARRAY_ID, &id.number);
    task_set(task, "PBS_JOBID", "%s", jobid_format(id, server, text));
    task_set(task, "PBS_JOBNAME", "%s", name ? name : "");
    if (id.form == JOBID_PLAIN)
        return;
    task_set(task, "PBS_ARRAYID", "%u", id.index);
    task_set(task, "PBS_ARRAY_INDEX", "%u", id.index);
    if (!task->record.attributes.text[ATTR_PRO_ARRAY])
        task_set(task, "PBS_JOBNAME", "%s-%u", name ? name : "", id.index);
    id.form = JOBID_ARRAY;
    task_set(task, "PBS_ARRAY_ID", "%s", jobid_format(id, server, text));
}

static void copy_variable(struct task *task, const char *name, const char *source)
{
    const char *value = task_get(task, source);

    if (name && value)
        task_set(task, name, "%s", value);
    task->failed |= !name && errmsg_nomem(task->err);
}

/* qsub sets these itself. Under sbatch the job's own variables are those of its submission. */
static void set_origins(struct task *task)
{
    static const char *const names[] = {ENV_ORIGINS};

    if (task_get(task, "PBS_O_HOST"))
        return;
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        copy_variable(task, pool_printf(&task->pool, "PBS_O_%s", names[i]), names[i]);
    copy_variable(task, "PBS_O_HOST", "SLURM_SUBMIT_HOST");
    copy_variable(task, "PBS_O_WORKDIR", "SLURM_SUBMIT_DIR");
}

/* As qstat shows them. If the controller did not answer, they are as at submission. */
static void set_queue_and_walltime(struct task *task)
{
    const slurm_job_info_t *job = controller_component(0);
    const struct record *record = &task->record;
    struct job_notes notes = job_notes_read(&task->pool, job ? job->comment : NULL);
    uint64_t seconds = job ? job_notes_walltime(&notes, record, job->time_limit)
                           : record->resources.item[RES_WALLTIME].amount;

    task_set(task, "PBS_QUEUE", "%s",
             job_notes_queue(&notes, record, task_get(task, "SLURM_JOB_PARTITION")));
    if (seconds)
        task_set(task, "PBS_WALLTIME", "%" PRIu64, seconds);
}

static void set_variables(struct task *task)
{
    const struct record *record = &task->record;

    set_identity(task);
    set_origins(task);
    set_queue_and_walltime(task);
    task_set(task, "PBS_ENVIRONMENT",
             record->attributes.text[ATTR_INTERACTIVE] ? "PBS_INTERACTIVE" : "PBS_BATCH");
    task_set(task, "PBS_VERSION", "TORQUE-" TORQUE_VERSION);
    task_set(task, "PBS_O_SERVER", "%s", record->server);
    task_set(task, "PBS_O_QUEUE", "%s", record->first_queue ? record->first_queue : record->queue);
    task_set(task, "PBS_NP", "%" PRIu64, task->layout.ranks);
    task_set(task, "PBS_NUM_NODES", "%zu", task->layout.count);
    task_set(task, "PBS_NUM_PPN", "%u", task->layout.nodes[0].ranks);
    task_set(task, "PBS_VNODENUM", "0");
    task_set(task, "PBS_TASKNUM", "1");
}

/* A floating unit is one task to the scheduler, which so keeps it on one node. A bare srun should
 * start one for each of its ranks. */
static void count_ranks_for_srun(struct task *task)
{
    const struct extent *extent = task->record.extents;

    if (!extent->floating || extent->ranks == 1 || extent->cpus % extent->ranks != 0)
        return;
    task_set(task, "SLURM_NTASKS", "%" PRIu64, task->layout.ranks);
    task_set(task, "SLURM_NPROCS", "%" PRIu64, task->layout.ranks);
    spank_unsetenv(task->spank, "SLURM_CPUS_PER_TASK");
    spank_unsetenv(task->spank, "SLURM_TRES_PER_TASK");
}

/* The smaller of two amounts, of which 0 is no limit. */
static uint64_t tighter(uint64_t a, uint64_t b)
{
    return a && b ? MIN(a, b) : MAX(a, b);
}

/* As in Torque, these hold for each process. Where vmem stands in for mem, Slurm enforces it. */
static int set_limits(struct task *task)
{
    const struct resource *item = task->record.resources.item;
    const struct {
        int limit;
        uint64_t amount;
    } limits[] = {
        {RLIMIT_CPU, tighter(item[RES_CPUT].amount, item[RES_PCPUT].amount)},
        {RLIMIT_AS,
         tighter(item[RES_PVMEM].amount,
                 resources_have_memory(&task->record.resources) ? item[RES_VMEM].amount : 0)},
        {RLIMIT_FSIZE, item[RES_FILE].amount},
    };
    int nice = (int)item[RES_NICE].amount;

    for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
        struct rlimit limit;

        if (!limits[i].amount)
            continue;
        getrlimit(limits[i].limit, &limit);
        limit.rlim_cur = MIN(limit.rlim_max, limits[i].amount);
        /* Slurm writes an error in the job's output if it finds a hard limit on CPU time. */
        if (limits[i].limit != RLIMIT_CPU)
            limit.rlim_max = limit.rlim_cur;
        if (setrlimit(limits[i].limit, &limit) < 0)
            return errmsg_set(task->err, STATUS_FAILED, "cannot set the job's limits: %s",
                              strerror(errno));
    }
    if (nice && nice > getpriority(PRIO_PROCESS, 0) && setpriority(PRIO_PROCESS, 0, nice) < 0)
        return errmsg_set(task->err, STATUS_FAILED, "cannot set the job's nice value: %s",
                          strerror(errno));
    return 0;
}

int pbs_prepare(struct task *task)
{
    task_set(task, "PBS_NODENUM", "%zu", task->node);
    if (task->is_first) {
        set_variables(task);
        count_ranks_for_srun(task);
        if (write_files(task) < 0)
            return -1;
    } else {
        /* Slurm exports the script's, which a step on another node would inherit. */
        task_set(task, "HOSTNAME", "%s", task->layout.nodes[task->node].host);
    }
    return set_limits(task);
}
