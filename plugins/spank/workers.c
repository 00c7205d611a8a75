#include "plugins/spank/workers.h"

#include "lib/formats/dsh.h"
#include "lib/tasks/job_workers.h"
#include "lib/util/text.h"
#include "plugins/spank/jobfiles.h"
#include "plugins/spank/workers_dsh.h"
#include "plugins/spank/workers_mpi.h"

#include <inttypes.h>
#include <string.h>

/* What makes a step ours, finds its program, and holds a thread count that the script chose. */
#define STEP_VARIABLES                                                                             \
    RECORD_VARIABLE "," LAYOUT_VARIABLE "," ENV_JOB "," ENV_WORKER_FILE                            \
                    ",PATH,OMP_NUM_THREADS," ENV_DEFAULT "OMP_NUM_THREADS"

static uint64_t number_in(struct task *task, const char *name)
{
    return text_number_or_zero(task_get(task, name));
}

static void give_default(void *task, const char *name, const char *value)
{
    task_default(task, name, "%s", value);
}

static int give_variables(struct task *task, const struct job_workers *workers,
                          const struct worker *worker)
{
    if (job_workers_variables(&task->pool, workers, worker, give_default, task) < 0)
        return errmsg_nomem(task->err);
    return 0;
}

static int write_host_file(struct task *task, struct job_workers *workers)
{
    struct builder lines = {0};

    for (size_t node = 0; node < task->layout.count; node++) {
        for (uint32_t left = job_workers_size_on(workers, node); left; left--)
            builder_printf(&lines, "%s\n", task->layout.nodes[node].host);
    }
    if (!(workers->host_file = jobfiles_write(JOBFILE_WORKERS, &lines, task->err)))
        return -1;
    task_set(task, ENV_WORKER_FILE, "%s", workers->host_file);
    return 0;
}

/* Under sbatch's --export=NONE or --export=NAMES, srun would strip its tasks likewise. A native job
 * keeps that habit of Slurm's, but for the variables that carry its profile. */
static void export_to_steps(struct task *task)
{
    const char *exported = task_get(task, "SLURM_EXPORT_ENV");

    if (!exported || strcasecmp(exported, "ALL") == 0)
        return;
    if (!task->record.native)
        task_set(task, "SLURM_EXPORT_ENV", "ALL");
    else if (strcasecmp(exported, "NONE") == 0)
        task_set(task, "SLURM_EXPORT_ENV", STEP_VARIABLES);
    else
        task_set(task, "SLURM_EXPORT_ENV", "%s," STEP_VARIABLES, exported);
}

static int prepare_script(struct task *task, struct job_workers *workers)
{
    struct worker script = job_workers_script(workers);

    if (workers->profile.name && write_host_file(task, workers) < 0)
        return -1;
    if (give_variables(task, workers, &script) < 0)
        return -1;
    export_to_steps(task);
    if (workers->native)
        return 0;
    task_default(task, "NCPUS", "%u", script.threads);
    return workers_prepare_dsh(task);
}

/* The step's --cpus-per-task, or 0. Slurm reports 1 for a step that has none, and the variable
 * alone may be the job's. */
static uint32_t cpus_per_task(struct task *task)
{
    uint32_t cpus = 0;

    spank_get_item(task->spank, S_STEP_CPUS_PER_TASK, &cpus);
    return cpus == number_in(task, "SLURM_CPUS_PER_TASK") ? cpus : 0;
}

static int prepare_step(struct task *task, struct job_workers *workers)
{
    uint32_t local_count = 1, ranks = task->layout.nodes[task->node].ranks;
    /* Unlike SPANK's items, these variables count across the components of a step. */
    struct worker worker = {.index = number_in(task, "SLURM_PROCID"),
                            .count = number_in(task, "SLURM_NTASKS"),
                            .local_index = number_in(task, "SLURM_LOCALID")};

    spank_get_item(task->spank, S_JOB_LOCAL_TASK_COUNT, &local_count);
    worker.local_count = local_count;
    worker.threads = job_workers_threads(workers, local_count, cpus_per_task(task));
    workers->host_file = task_get(task, ENV_WORKER_FILE);
    if (!workers->native) {
        task_set(task, "PBS_VNODENUM", "%" PRIu64,
                 job_workers_first_slot(workers, task->node) + worker.local_index % ranks);
        task_set(task, "PBS_TASKNUM", "%" PRIu64, DSH_FIRST_TASK + worker.index);
    }
    return give_variables(task, workers, &worker);
}

int workers_prepare(struct task *task)
{
    struct job_workers workers = {.layout = &task->layout,
                                  .node = task->node,
                                  .native = task->record.native,
                                  .cpus = (uint32_t)number_in(task, "SLURM_CPUS_ON_NODE")};

    if (profile_parse(&task->pool, task->record.workers, &workers.profile, task->err) < 0)
        return -1;
    workers_prepare_mpi(task);
    if ((task->is_first ? prepare_script(task, &workers) : prepare_step(task, &workers)) < 0)
        return -1;
    return task->failed ? -1 : 0;
}
