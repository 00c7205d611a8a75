#include "plugins/spank/workers.h"

#include "lib/formats/dsh.h"
#include "lib/start/jobfiles.h"
#include "lib/tasks/job_workers.h"
#include "lib/util/text.h"
#include "plugins/spank/workers_dsh.h"
#include "plugins/spank/workers_mpi.h"

#include <inttypes.h>
#include <string.h>

/* What makes a step ours, finds its program, and holds a thread count that the script chose. */
#define STEP_VARIABLES                                                                             \
    RECORD_VARIABLE "," LAYOUT_VARIABLE "," ENV_JOB "," ENV_WORKER_FILE "," ENV_OWN_THREADS        \
                    ",PATH," THREADS_VARIABLE "," ENV_DEFAULT THREADS_VARIABLE

static uint64_t number_in(struct task *task, const char *name)
{
    return text_number_or_zero(task_get(task, name));
}

static void give_default(void *task, const char *name, const char *value)
{
    task_default(task, name, "%s", value);
}

static int give_variables(struct task *task, const struct job_workers *workers,
                          struct worker worker)
{
    if (task_user_has_set(task, THREADS_VARIABLE))
        worker.users_threads = number_in(task, THREADS_VARIABLE);
    if (job_workers_variables(&task->pool, workers, &worker, give_default, task) < 0)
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
    workers->host_file = jobfiles_write(JOBFILE_WORKERS, &lines, task->err);
    if (!workers->host_file)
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

/* The script is among the task's arguments, whatever program is to start it. */
static uint32_t find_own_threads(struct task *task)
{
    struct own_threads found = {0};
    size_t count;
    const char *const *entries = task_entries(task, &count);
    char **arguments = NULL;
    int argument_count = 0;

    spank_get_item(task->spank, S_JOB_ARGV, &argument_count, &arguments);
    own_threads_find(arguments, (size_t)argument_count, entries, count, &found);
    return found.most;
}

static int prepare_script(struct task *task, struct job_workers *workers)
{
    workers->own_threads = find_own_threads(task);
    if (workers->profile.name && write_host_file(task, workers) < 0)
        return -1;
    if (give_variables(task, workers, job_workers_script(workers)) < 0)
        return -1;
    if (workers->own_threads) {
        task_set(task, ENV_OWN_THREADS, "%u", workers->own_threads);
        /* With ompthreads= there is a value. It counts as the user's, as the script may set it too.
         */
        spank_unsetenv(task->spank, ENV_DEFAULT THREADS_VARIABLE);
    }
    export_to_steps(task);
    if (workers->native)
        return 0;
    task_default(task, "NCPUS", "%u", job_workers_ncpus(workers));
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
    struct worker worker;

    spank_get_item(task->spank, S_JOB_LOCAL_TASK_COUNT, &local_count);
    worker = job_workers_one_of(workers, local_count, cpus_per_task(task));
    /* Unlike SPANK's items, these variables count across the components of a step. */
    worker.index = number_in(task, "SLURM_PROCID");
    worker.count = number_in(task, "SLURM_NTASKS");
    worker.local_index = number_in(task, "SLURM_LOCALID");
    workers->host_file = task_get(task, ENV_WORKER_FILE);
    workers->own_threads = (uint32_t)number_in(task, ENV_OWN_THREADS);
    if (!workers->native) {
        task_set(task, "PBS_VNODENUM", "%" PRIu64,
                 job_workers_first_slot(workers, task->node) + worker.local_index % ranks);
        task_set(task, "PBS_TASKNUM", "%" PRIu64, DSH_FIRST_TASK + worker.index);
    }
    return give_variables(task, workers, worker);
}

int workers_prepare(struct task *task)
{
    struct job_workers workers = {.layout = &task->layout,
                                  .node = task->node,
                                  .cpus = (uint32_t)number_in(task, "SLURM_CPUS_ON_NODE")};
    int result;

    if (job_workers_read_record(&task->pool, &workers, &task->record, task->err) < 0)
        return -1;
    workers_prepare_mpi(task, &workers);
    if (task->is_first)
        result = prepare_script(task, &workers);
    else
        result = prepare_step(task, &workers);
    return task->failed ? -1 : result;
}
