/* A change is made in steps. The controller judges the resources of a waiting job first, as those
 * are what it may refuse. Slurm's own fields follow, and then a look at the account. */
#include "lib/jobs/job_alter.h"

#include "lib/jobs/database.h"
#include "lib/jobs/job_control.h"
#include "lib/jobs/job_needs.h"
#include "lib/jobs/job_verdict.h"
#include "lib/jobs/queue_report.h"
#include "lib/slurm/job_descriptor.h"
#include "lib/util/text.h"

#include <string.h>
#include <sys/param.h>

static int plan_move(const struct job *job, const void *queue, struct job_change *change,
                     struct errmsg *err)
{
    if (job_require_waiting(job, err) < 0)
        return -1;
    return job_change_ask(change, job, (struct change){.queue = queue}, job->notes, err);
}

struct job_action job_action_move(const char *queue)
{
    return (struct job_action){.plan = plan_move, .arguments = queue};
}

/* Any other job keeps its resources, but for its walltime. */
static bool can_be_replanned(const struct job *job)
{
    return job->head && !job->started;
}

/* Naming a value that the job already has is no change. */
static int check_fixed_resources(const struct job *job, const struct resources *wanted,
                                 struct errmsg *err)
{
    struct job_needs needs;

    if (job_needs(job, &needs, err) < 0)
        return -1;
    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        const char *text = wanted->item[id].text;

        if (id == RES_WALLTIME || !text || text_equal(text, needs.resources.item[id].text))
            continue;
        if (job->started)
            return errmsg_set(err, STATUS_RUNNING,
                              "%s cannot be changed while the job runs; delete it and resubmit it",
                              resource_name(id));
        return errmsg_set(
            err, STATUS_BAD_VALUE,
            "%s cannot be changed in a native Slurm job; use scontrol, or resubmit it",
            resource_name(id));
    }
    return 0;
}

static int check_queue_limits(const struct job *job, const struct alteration *alteration,
                              const struct policy *policy, struct errmsg *err)
{
    const struct queue *server = policy_server_settings(policy);
    const struct queue *defined = policy_queue(policy, job->queue);
    struct queue queue = defined ? *defined : queue_open(job->queue);
    struct queue bounds = queue_open(job->queue);
    struct resource *most = &bounds.max.item[RES_WALLTIME];
    struct resources only = {.item[RES_WALLTIME] = alteration->resources.item[RES_WALLTIME]};

    queue.partition = job->partition;
    bounds.min.item[RES_WALLTIME] = *queue_limit(&queue, server, RES_WALLTIME, false);
    *most = *queue_limit(&queue, server, RES_WALLTIME, true);
    if (queue_bound_walltime(&queue, alteration->inventory(), job->pool, most) < 0)
        return errmsg_nomem(err);
    return queue_check_limits(&bounds, &(struct queue){0}, &only, err);
}

static uint32_t minutes_of(const struct alteration *alteration)
{
    return (uint32_t)howmany(alteration->resources.item[RES_WALLTIME].amount, 60);
}

static int check_walltime(const struct job *job, const struct alteration *alteration,
                          struct job_change *change, struct errmsg *err)
{
    bool raises = minutes_of(alteration) > job->limit_minutes;
    const struct policy *policy;
    const char *deed;

    /* An operator may give a running job more time, even past its queue's limit. */
    if (job->started && raises)
        return job_change_needs_operator(change, job, "raise the walltime of a running job", err);
    policy = alteration->policy(err);
    if (!policy)
        return -1;
    if (!raises || policy_queue(policy, job->queue) || text_equal(job->queue, job->partition))
        return can_be_replanned(job) ? 0 : check_queue_limits(job, alteration, policy, err);
    deed = pool_printf(job->pool,
                       "raise a walltime in queue %.80s, whose limits this host does not know; ask "
                       "an admin to copy the policy files here",
                       job->queue);
    return deed ? job_change_needs_operator(change, job, deed, err) : errmsg_nomem(err);
}

static int check_alteration(const struct job *job, const struct alteration *alteration,
                            struct job_change *change, struct errmsg *err)
{
    const struct job_fields *fields = &alteration->fields;

    if (job_require_unfinished(job, err) < 0)
        return -1;
    if (!can_be_replanned(job) && check_fixed_resources(job, &alteration->resources, err) < 0)
        return -1;
    if (job->started && (fields->account || fields->dependency || fields->begin))
        return errmsg_set(err, STATUS_RUNNING,
                          "-A, -W and -a cannot be changed while the job runs");
    if (fields->array && job->id.form == JOBID_PLAIN)
        return errmsg_set(err, STATUS_BAD_ARRAY, "-t needs an array; name one, like 12[]");
    if (!alteration->resources.item[RES_WALLTIME].text)
        return 0;
    return check_walltime(job, alteration, change, err);
}

static bool names_resources(const struct alteration *alteration)
{
    return change_names_resources(&(struct change){.resources = alteration->resources});
}

static int plan_resources(const struct job *job, const void *arguments, struct job_change *change,
                          struct errmsg *err)
{
    const struct alteration *alteration = arguments;

    if (check_alteration(job, alteration, change, err) < 0)
        return -1;
    if (!can_be_replanned(job))
        return 0;
    return job_change_ask(change, job, (struct change){.resources = alteration->resources},
                          job->notes, err);
}

static int plan_watches(const struct job *job, const void *arguments, struct job_change *change,
                        struct errmsg *err)
{
    const struct alteration *alteration = arguments;
    const struct record *record = job_record(job);
    struct change wish = {.replaces_depend = true, .depend = alteration->depend.watched};

    if (!wish.depend && !(record && record->attributes.text[ATTR_DEPEND]))
        return 0;
    if (check_alteration(job, alteration, change, err) < 0)
        return -1;
    return job_change_ask(change, job, wish, job->notes, err);
}

static bool names_fields(const struct job_fields *fields)
{
    return fields->name || fields->account || fields->array || fields->dependency ||
           fields->mail_users || fields->has_mail_events || fields->has_nice || fields->begin ||
           fields->requeue != CHOICE_UNSET;
}

/* Under priority/basic a new nice value gives a held job a priority, and so lets it start. */
static int keep_hold(const struct job *job, struct job_change *change, struct errmsg *err)
{
    bool by_system = job->holds & HOLD_SYSTEM;
    job_desc_msg_t hold = job_update_nothing();

    if (job->priority != 0 || !text_equal(slurm_conf.priority_type, "priority/basic"))
        return 0;
    if (by_system && job_change_needs_operator(
                         change, job, "change the priority of a job under a system hold", err) < 0)
        return -1;
    hold.priority = 0;
    hold.alloc_sid = by_system ? ALLOC_SID_ADMIN_HOLD : ALLOC_SID_USER_HOLD;
    return job_change_update(change, job, hold, NULL, err);
}

static int plan_fields(const struct job *job, const void *arguments, struct job_change *change,
                       struct errmsg *err)
{
    const struct alteration *alteration = arguments;
    uint64_t walltime = alteration->resources.item[RES_WALLTIME].amount;
    job_desc_msg_t update = job_update_nothing();
    struct job_notes notes = job->notes;
    bool was_judged = names_resources(alteration) && can_be_replanned(job);
    /* It may have started since the controller gave it that walltime. */
    bool sets_walltime = walltime && !was_judged && walltime != job_walltime(job);

    if (names_resources(alteration) && !sets_walltime && !names_fields(&alteration->fields))
        return 0;
    if (!was_judged && check_alteration(job, alteration, change, err) < 0)
        return -1;
    job_fields_to_descriptor(&alteration->fields, descriptor_borrow, &update);
    if (sets_walltime) {
        update.time_limit = minutes_of(alteration);
        notes.walltime = walltime;
    }
    if (update.account && !database_exists()) {
        notes.account = update.account;
        update.account = NULL;
    }
    if (alteration->priority)
        notes.priority = alteration->priority;
    if (alteration->mail_points)
        notes.mail_points = alteration->mail_points;
    if (job_change_update(change, job, update, &notes, err) < 0)
        return -1;
    return alteration->fields.has_nice ? keep_hold(job, change, err) : 0;
}

/* Unless it enforces associations, Slurm turns an account that it does not know into the default.
 */
static int confirm_account(const struct job *job, const void *arguments, struct job_change *change,
                           struct errmsg *err)
{
    const char *wanted = ((const struct alteration *)arguments)->fields.account;
    const char *account = job_slurm_info(job)->account;

    (void)change;
    if (job->id.form != JOBID_PLAIN && !job_is_waiting(job))
        return 0;
    if (account && strcasecmp(account, wanted) == 0)
        return 0;
    return errmsg_set(err, STATUS_BAD_VALUE,
                      "-A: %.80s is not an account of %s, so Slurm charges %.80s", wanted,
                      job->user, account ? account : "none");
}

struct job_action job_action_alter(struct alteration *alteration, struct array indexes)
{
    const struct job_fields *fields = &alteration->fields;
    struct job_action *steps = alteration->steps;
    size_t count = 0;

    if (names_resources(alteration))
        steps[count++].plan = plan_resources;
    /* The new dependency holds before the old one goes, or the job could start in between. */
    if (fields->dependency && alteration->depend.is_awaited)
        steps[count++].plan = plan_watches;
    steps[count++].plan = plan_fields;
    if (fields->dependency && !alteration->depend.is_awaited)
        steps[count++].plan = plan_watches;
    if (fields->account && database_exists())
        steps[count++].plan = confirm_account;
    for (size_t i = 0; i < count; i++) {
        steps[i].arguments = alteration;
        steps[i].indexes = indexes;
        steps[i].then = i + 1 < count ? &steps[i + 1] : NULL;
    }
    return steps[0];
}
