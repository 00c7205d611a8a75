#include "plugins/spank/describe.h"

#include "lib/formats/notes.h"
#include "lib/request/units.h"
#include "lib/util/text.h"
#include "plugins/spank/controller.h"
#include "plugins/spank/pbs.h"

#include <grp.h>
#include <inttypes.h>
#include <pwd.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { RESOURCES_MAX_TEXT = 2048 }; /* Torque leaves out a resource that would not fit */

static int64_t number_in(struct task *task, const char *name)
{
    return (int64_t)text_number_or_zero(task_get(task, name));
}

/* Where vmem stands in for mem, Slurm enforces it. */
static uint64_t address_space(const struct resources *resources)
{
    uint64_t own = resources->item[RES_PVMEM].amount, all = resources->item[RES_VMEM].amount;

    if (!all || !resources_have_memory(resources))
        return own;
    return own ? MIN(own, all) : all;
}

void describe_task(struct task *task, struct brief *brief)
{
    const struct resource *item = task->record.resources.item;

    brief->node = task->layout.nodes[task->node].host;
    brief->cpus = task->layout.nodes[task->node].cpus;
    brief->slurm_id = number_in(task, ENV_JOB);
    brief->is_interactive = task->record.attributes.text[ATTR_INTERACTIVE] != NULL;
    brief->limits = (struct process_limits){
        .cpu_seconds = (int64_t)item[RES_CPUT].amount,
        .process_cpu_seconds = (int64_t)item[RES_PCPUT].amount,
        .address_space = (int64_t)address_space(&task->record.resources),
        .file_size = (int64_t)item[RES_FILE].amount,
        .nice = (int64_t)item[RES_NICE].amount,
    };
}

/* A name service that does not know them must not stop the job, so the ids stand in. */
static int describe_user(struct task *task, struct brief *brief)
{
    const struct passwd *user = getpwuid(getuid());
    const struct group *group = getgrgid(getgid());
    const char *home = user ? user->pw_dir : task_get(task, "HOME");

    brief->uid = getuid();
    brief->gid = getgid();
    brief->home = pool_strdup(&task->pool, home ? home : "/");
    brief->user = user ? pool_strdup(&task->pool, user->pw_name)
                       : pool_printf(&task->pool, "%" PRId64, brief->uid);
    brief->group = group ? pool_strdup(&task->pool, group->gr_name)
                         : pool_printf(&task->pool, "%" PRId64, brief->gid);
    return brief->home && brief->user && brief->group ? 0 : errmsg_nomem(task->err);
}

static void add_resource(struct builder *list, const char *name, const char *value)
{
    if (value && list->length + strlen(name) + strlen(value) + strlen(",=") < RESOURCES_MAX_TEXT)
        builder_printf(list, "%s%s=%s", list->length ? "," : "", name, value);
}

static const char *list_resources(struct pool *pool, const struct record *record, int64_t walltime)
{
    const struct resource *item = record->resources.item;
    struct builder list = {0};
    char text[UNITS_TEXT_SIZE];

    add_resource(&list, "neednodes", item[RES_NODES].text);
    for (int id = 0; id < RES_COUNT; id++)
        if (id != RES_WALLTIME && id != RES_NEEDNODES)
            add_resource(&list, resource_name(id), item[id].text);
    if (walltime)
        add_resource(&list, "walltime", duration_format((uint64_t)walltime, text));
    return builder_finish(&list, pool);
}

static int list_variables(struct task *task, const struct record *record, struct brief *brief)
{
    struct pool *pool = &task->pool;
    const struct {
        const char *name, *value;
    } variables[] = {
        {"PBS_JOBID", brief->id},
        {"PBS_RESOURCE_NODES", record->resources.item[RES_NODES].text},
        {"PBS_RESOURCE_GRES", record->resources.item[RES_GRES].text},
        {"PBS_NUM_NODES", pool_printf(pool, "%zu", task->layout.count)},
        {"PBS_NUM_PPN", pool_printf(pool, "%u", task->layout.nodes[0].ranks)},
        {"PBS_NP", pool_printf(pool, "%" PRIu64, task->layout.ranks)},
        {"PBS_NODENUM", pool_printf(pool, "%zu", task->node)},
        {"PBS_MSHOST", controller_component(0)->batch_host},
        {"PBS_NODEFILE", brief->is_first ? task_get(task, "PBS_NODEFILE") : NULL},
        {"PBS_GPUFILE", brief->is_first ? task_get(task, "PBS_GPUFILE") : NULL},
        {"PBS_O_WORKDIR", task_get(task, "PBS_O_WORKDIR")},
        {"TMPDIR", brief->tmpdir},
    };

    for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
        const char *value = variables[i].value;

        if (!value || strlen(value) > PATH_MAX)
            continue;
        if (words_add(&brief->variables, pool,
                      pool_printf(pool, "%s=%s", variables[i].name, value)) < 0)
            return errmsg_nomem(task->err);
    }
    return 0;
}

static int64_t memory_share_mb(struct task *task)
{
    int64_t per_node = number_in(task, "SLURM_MEM_PER_NODE");

    if (per_node)
        return per_node;
    return number_in(task, "SLURM_MEM_PER_CPU") * number_in(task, "SLURM_CPUS_ON_NODE");
}

/* Slurm's FAIL is both Torque's a, for a job that the system ends, and its f, for any other that
 * fails. It is also what reports the end of a job that failed. */
static bool mails_only_aborts(const slurm_job_info_t *job, const struct record *record,
                              const struct job_notes *notes)
{
    const char *points = record->attributes.text[ATTR_MAIL_POINTS];

    if (notes->mail_points)
        points = notes->mail_points;
    if (!(job->mail_type & MAIL_JOB_FAIL) || (job->mail_type & MAIL_JOB_END))
        return false;
    return points && !strpbrk(points, "fF");
}

static int describe_from_controller(struct task *task, const slurm_job_info_t *job,
                                    struct brief *brief)
{
    struct job_notes notes = job_notes_read(&task->pool, job->comment);
    const char *text = record_in_comment(job->admin_comment);
    struct record record = task->record;

    if (text && record_parse(&task->pool, text, &record, task->err) < 0)
        return -1;
    /* Only in a batch script's step are the job's variables as the controller left them. */
    if (!text && brief->mom_priv && !task->is_batch)
        return errmsg_set(task->err, STATUS_FAILED,
                          "the controller has no record of this job; submit it with qsub");
    /* qmove may have put it in a queue that delivers output otherwise. */
    task->record.spools_output = record.spools_output;
    brief->slurm_id = job->job_id;
    brief->id = pbs_job_id(&task->pool, job, &record);
    brief->name = pbs_job_name(&task->pool, job, &record);
    brief->queue = job_notes_queue(&notes, &record, job->partition);
    brief->account = job->account;
    brief->walltime = (int64_t)job_notes_walltime(&notes, &record, job->time_limit);
    brief->resources = list_resources(&task->pool, &record, brief->walltime);
    brief->started_at = job->start_time;
    brief->ends_at = job->end_time;
    if (brief->walltime)
        brief->rounding = job->time_limit * 60LL - brief->walltime;
    brief->mails_only_aborts = mails_only_aborts(job, &record, &notes);
    if (!brief->id || !brief->name || !brief->resources)
        return errmsg_nomem(task->err);
    return list_variables(task, &record, brief);
}

int describe_job(struct task *task, struct brief *brief)
{
    const slurm_job_info_t *job = controller_component(0);

    brief->session = getpid();
    brief->memory_mb = memory_share_mb(task);
    if (describe_user(task, brief) < 0)
        return -1;
    /* The other nodes ask only if the site has scripts. */
    if (!job && brief->mom_priv)
        return errmsg_set(task->err, STATUS_FAILED, "cannot ask the controller about the job: %s",
                          controller_failure());
    if (!job) {
        brief->id = task_get(task, "PBS_JOBID");
        return 0;
    }
    return describe_from_controller(task, job, brief);
}
