#include "plugins/job_submit/accept.h"

#include "lib/options/output.h"
#include "lib/request/licences.h"
#include "lib/request/units.h"
#include "lib/util/text.h"
#include "plugins/job_submit/descriptor.h"
#include "plugins/job_submit/gate.h"
#include "plugins/job_submit/job_licence.h"
#include "plugins/job_submit/node_options.h"

#include <sys/param.h>

static void set_if(char **field, const char *text)
{
    if (text)
        descriptor_set(field, text);
}

void accept_describe(const struct resolution *resolution, job_desc_msg_t *job)
{
    static const char *const submit_lines[] = {[BY_QSUB] = "qsub",
                                               [BY_INTERACTIVE] = "qsub -I",
                                               [BY_WRAPPER] = "nodespec-sbatch",
                                               [BY_SBATCH] = NULL};
    const struct resource *item = resolution->request.resources.item;
    uint64_t seconds = item[RES_WALLTIME].amount;

    /* The queue that it is routed to in the end may have another default, or none. */
    if (resolution->decision.unrouted)
        seconds = resolution->record.resources.item[RES_WALLTIME].amount;

    descriptor_set(&job->partition, resolution->record.partition);
    descriptor_set(&job->account, resolution->account); /* a hook may have removed it */
    set_if(&job->qos, resolution->qos);
    set_if(&job->reservation, item[RES_ADVRES].text);
    /* The real line holds the whole request, and the controller would keep it. */
    set_if(&job->submit_line, submit_lines[resolution->request.submitted_by]);
    if (seconds)
        job->time_limit = seconds < SECONDS_MAX ? (uint32_t)howmany(seconds, 60) : INFINITE;
}

int accept_licences(const struct resolution *resolution, job_desc_msg_t *job, struct pool *pool,
                    struct errmsg *err)
{
    const char *licences;
    uint32_t gpus;

    if (licences_of(pool, &resolution->request.resources, &licences, &gpus, err) < 0)
        return -1;
    if (*licences)
        descriptor_set(&job->licenses, licences);
    return 0;
}

static int complete_output(const struct record *record, struct pool *pool, char **field)
{
    const char *pattern;

    if (!*field)
        return 0;
    pattern = output_complete(pool, *field, record->server, record->queue);
    if (!pattern)
        return -1;
    descriptor_set(field, pattern);
    return 0;
}

/* The background pass may take a job out of a magnetic reservation that its record does not name.
 * So the record also names one that came from another plugin, or from sbatch's variables. */
static int note_reservation(struct record *record, const job_desc_msg_t *job, struct pool *pool)
{
    struct resource *advres = &record->resources.item[RES_ADVRES];

    if (advres->text || !job->reservation || !text_is_name(job->reservation))
        return 0;
    *advres =
        (struct resource){.text = pool_strdup(pool, job->reservation), .origin.kind = ORIGIN_HOOK};
    return advres->text ? 0 : -1;
}

static void hold_if_stopped(struct resolution *resolution, job_desc_msg_t *job)
{
    resolution->record.owns_queue = true;
    if (!resolution->decision.stopped)
        return;
    /* A job that its owner holds must stay held when the queue starts. */
    resolution->record.user_hold = job->priority == 0;
    job->priority = 0;
}

static void set_variables(const struct resolution *resolution, job_desc_msg_t *job)
{
    descriptor_put_variables(job, &resolution->decision.variables);
    /* A #PBS line or another plugin may have renamed the job since sbatch set this. */
    descriptor_setenv(job, "SLURM_JOB_NAME", job->name);
    /* Slurm sets one of these, and srun fails if the other is left over from a parent job. */
    descriptor_setenv(job, "SLURM_MEM_PER_CPU", NULL);
    descriptor_setenv(job, "SLURM_MEM_PER_NODE", NULL);
    if (resolution->plan.count == 1)
        descriptor_tell_srun(job, &resolution->plan.components[0].geometry);
}

static int fill_answer(const struct resolution *resolution, const job_desc_msg_t *job,
                       const char *record, struct pool *pool, struct answer *answer)
{
    for (size_t i = 0; i < resolution->decision.notices.count; i++)
        if (words_add(&answer->notices, pool, resolution->decision.notices.item[i]) < 0)
            return -1;
    answer->verdict = VERDICT_ACCEPTED;
    answer->server = resolution->record.server;
    if (job->script)
        return 0;
    /* salloc sends no variables, so qsub -I must set them itself. */
    answer->variables = resolution->decision.variables;
    return words_add(&answer->variables, pool, pool_printf(pool, RECORD_VARIABLE "=%s", record));
}

int accept_finish(struct resolution *resolution, job_desc_msg_t *job, struct pool *pool,
                  struct answer *answer, struct errmsg *err)
{
    const char *record;

    if (complete_output(&resolution->record, pool, &job->std_out) < 0 ||
        complete_output(&resolution->record, pool, &job->std_err) < 0)
        return errmsg_nomem(err);
    if (note_reservation(&resolution->record, job, pool) < 0)
        return errmsg_nomem(err);
    set_if(&job->reservation, resolution->plan.magnet);
    if (gate_new_job(job, &resolution->plan, &resolution->record, pool) < 0)
        return errmsg_nomem(err);
    descriptor_exclude(job, resolution->plan.components[0].excluded);
    job_licence_take(job);
    hold_if_stopped(resolution, job);
    record = descriptor_attach_record(job, &resolution->record, pool, err);
    if (!record)
        return -1;
    set_variables(resolution, job);
    if (fill_answer(resolution, job, record, pool, answer) < 0)
        return errmsg_nomem(err);
    return 0;
}

/* Slurm plans components in the order of their priority, so all that bears on it must be equal. */
void accept_follow(const job_desc_msg_t *leader, job_desc_msg_t *job)
{
    descriptor_set(&job->account, leader->account);
    descriptor_set(&job->comment, leader->comment);
    descriptor_set(&job->dependency, leader->dependency);
    descriptor_set(&job->name, leader->name);
    descriptor_set(&job->partition, leader->partition);
    descriptor_set(&job->qos, leader->qos);
    descriptor_set(&job->reservation, leader->reservation);
    descriptor_set(&job->submit_line, leader->submit_line);
    descriptor_set(&job->wckey, leader->wckey);
    node_options_follow(leader, job);
    job->begin_time = leader->begin_time;
    job->deadline = leader->deadline;
    job->kill_on_node_fail = leader->kill_on_node_fail;
    job->nice = leader->nice;
    job->priority = leader->priority;
    job->requeue = leader->requeue;
    job->site_factor = leader->site_factor;
    job->time_limit = leader->time_limit;
    job->time_min = NO_VAL;
    job->bitflags |= leader->bitflags & KILL_INV_DEP;
    /* Slurm takes licences only from the first component. */
    descriptor_set(&job->licenses, NULL);
}
