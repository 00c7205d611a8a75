#include "plugins/spank/pbs.h"

#include "lib/formats/environment.h"
#include "lib/formats/notes.h"
#include "lib/request/jobid.h"
#include "lib/start/jobfiles.h"
#include "lib/util/text.h"
#include "plugins/spank/controller.h"
#include "plugins/spank/gpus.h"

#include <inttypes.h>
#include <string.h>

static int export_file(struct task *task, const char *name, enum jobfile file,
                       struct builder *content)
{
    const char *path = jobfiles_write(file, content, task->err);

    if (!path)
        return -1;
    task_set(task, name, "%s", path);
    return 0;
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

static struct jobid id_of(const slurm_job_info_t *job)
{
    if (job->array_task_id == NO_VAL)
        return (struct jobid){.number = job->job_id};
    return (struct jobid){job->array_job_id, JOBID_ELEMENT, job->array_task_id};
}

const char *pbs_job_id(struct pool *pool, const slurm_job_info_t *job, const struct record *record)
{
    char text[JOBID_TEXT_SIZE];

    return pool_strdup(pool, jobid_format(id_of(job), record->server, text));
}

/* Torque puts an element's index in its name, and PBS Pro does not. */
const char *pbs_job_name(struct pool *pool, const slurm_job_info_t *job,
                         const struct record *record)
{
    const char *name = job->name ? job->name : "";

    if (job->array_task_id == NO_VAL || record->attributes.text[ATTR_PRO_ARRAY])
        return name;
    return pool_printf(pool, "%s-%u", name, job->array_task_id);
}

static int set_identity(struct task *task)
{
    const slurm_job_info_t *job = controller_component(0);
    const char *own_id = pbs_job_id(&task->pool, job, &task->record);
    const char *name = pbs_job_name(&task->pool, job, &task->record);
    struct jobid id = id_of(job);
    char text[JOBID_TEXT_SIZE];

    if (!own_id || !name)
        return errmsg_nomem(task->err);
    task_set(task, "PBS_JOBID", "%s", own_id);
    task_set(task, "PBS_JOBNAME", "%s", name);
    if (id.form == JOBID_PLAIN)
        return 0;
    task_set(task, "PBS_ARRAYID", "%u", id.index);
    task_set(task, "PBS_ARRAY_INDEX", "%u", id.index);
    id.form = JOBID_ARRAY;
    task_set(task, "PBS_ARRAY_ID", "%s", jobid_format(id, task->record.server, text));
    return 0;
}

static void copy_variable(struct task *task, const char *name, const char *source)
{
    const char *value = task_get(task, source);

    if (value)
        task_set(task, name, "%s", value);
}

/* qsub sets these itself. Under sbatch the job's own variables are those of its submission. */
static void set_origins(struct task *task)
{
    static const char *const names[] = {ENV_ORIGINS};

    if (task_get(task, "PBS_O_HOST"))
        return;
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        char name[32];

        snprintf(name, sizeof name, "PBS_O_%s", names[i]);
        copy_variable(task, name, names[i]);
    }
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

int pbs_prepare(struct task *task)
{
    task_set(task, "PBS_NODENUM", "%zu", task->node);
    if (!task->is_first) {
        /* Slurm exports the script's, which a step on another node would inherit. */
        task_set(task, "HOSTNAME", "%s", task->layout.nodes[task->node].host);
        return 0;
    }
    if (set_identity(task) < 0)
        return -1;
    set_variables(task);
    count_ranks_for_srun(task);
    return write_files(task);
}
