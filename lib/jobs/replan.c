#include "lib/jobs/replan.h"

#include "lib/jobs/job_needs.h"
#include "lib/jobs/replan_settings.h"
#include "lib/util/text.h"

#include <string.h>

#define SLURMS_OWN_QOS "normal"
#define RESUBMIT "delete it and resubmit it"

struct replanning {
    const struct replan_site *site;
    const struct job *job;
    const slurm_job_info_t *info;
    const struct record *old;
    const struct change *change;
    bool was_unrouted;      /* it waits in a routing queue, and has had no defaults yet */
    struct request request; /* the job as it is to be */
    struct decision decision;
    const char *qos, *account; /* that it is to have; NULL for those that it has */
    struct plan plan;
};

struct record replan_native_record(const struct job *job)
{
    static struct extent any = {.floating = true, .cpus = 1, .ranks = 1};

    return (struct record){.server = job->server,
                           .queue = job->partition,
                           .partition = job->partition,
                           .native = true,
                           .owns_queue = true,
                           .extents = &any,
                           .extent_count = 1};
}

/* A native job has no record of its features, so those that a nodespec can say are taken over. */
static int add_native_features(const struct replanning *work, struct resources *resources,
                               struct errmsg *err)
{
    const char *features = work->info->features;

    if (work->info->het_job_id || !features ||
        !text_only(features, TEXT_LETTERS TEXT_DIGITS "_-.&"))
        return 0;
    return resources_set(resources, work->job->pool, RES_FEATURE, features, (struct origin){0},
                         err);
}

static int current_resources(const struct replanning *work, struct resources *resources,
                             struct errmsg *err)
{
    struct job_needs needs;

    /* What Slurm has of such a job is only a stand-in. */
    if (work->was_unrouted) {
        *resources = work->old->resources;
        return 0;
    }
    if (job_needs(work->job, &needs, err) < 0)
        return -1;
    *resources = needs.resources;
    resources->item[RES_NODECT] = (struct resource){0};
    if (work->change->queue)
        resources->item[RES_PARTITION] = (struct resource){0};
    return work->old->native ? add_native_features(work, resources, err) : 0;
}

/* sbatch's --mem is in no resource, and the planner must still find nodes that have as much. */
static uint64_t sbatch_memory(const struct replanning *work)
{
    const slurm_job_info_t *info = work->info;

    if (work->old->native || info->het_job_id || !(info->bitflags & JOB_MEM_SET))
        return 0;
    if (info->pn_min_memory & MEM_PER_CPU)
        return 0;
    if (replan_asks_memory(work->job->pool, &work->old->resources) ||
        replan_asks_memory(work->job->pool, &work->request.resources))
        return 0;
    return info->pn_min_memory;
}

static int describe_job(struct replanning *work, struct errmsg *err)
{
    const struct job *job = work->job;
    const struct change *change = work->change;
    struct request *request = &work->request;
    struct resources current;

    if (current_resources(work, &current, err) < 0)
        return -1;
    *request = (struct request){
        .submitted_by = job->interactive ? BY_INTERACTIVE : BY_QSUB,
        .queue = change->queue ? change->queue : job->queue,
        .in_queue = job->queue,
        .name = job->slurm_name ? job->slurm_name : "",
        .account = work->old->takes_account ? NULL : job->account,
        .array_size = work->info->array_job_id ? job_batch_size(job->source) : 0,
        .resources = change->resources,
        .attributes = work->old->attributes,
        .work_folder = job->work_dir,
        .script = work->site->script,
        .mail_users = job->mail_user,
    };
    if (!*request->queue)
        request->queue = NULL;
    /* tpn belongs to procs=, and would get another shape refused. */
    if (resources_have_shape(&change->resources) && !change->resources.item[RES_PROCS].text)
        current.item[RES_TPN] = (struct resource){0};
    resources_fill(&request->resources, &current);
    request->node_memory_mb = sbatch_memory(work);
    return 0;
}

/* A job has had its defaults, so a moved one takes only a walltime that it lacks. A change of
 * resources also takes what a hook makes of them, as a new job would. */
static void take_decided(struct replanning *work, const struct resources *decided)
{
    struct resources *resources = &work->request.resources;
    struct resources from_hooks = {0};

    if (work->decision.unrouted)
        return;
    if (work->was_unrouted) {
        *resources = *decided;
        return;
    }
    if (!resources->item[RES_WALLTIME].text)
        resources->item[RES_WALLTIME] = decided->item[RES_WALLTIME];
    if (!change_names_resources(work->change))
        return;
    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        if (!decided->item[id].text)
            resources->item[id] = (struct resource){0};
        else if (decided->item[id].origin.kind == ORIGIN_HOOK)
            from_hooks.item[id] = decided->item[id];
    }
    resources_fill(&from_hooks, resources);
    *resources = from_hooks;
}

static int ask_policy(struct replanning *work, struct errmsg *err)
{
    const struct replan_site *site = work->site;
    struct pool *pool = work->job->pool;
    struct request decided = work->request;

    /* A job that named no shape has one slot, and must not take a queue's default now. */
    if (!work->was_unrouted && !resources_have_shape(&decided.resources) &&
        resources_set(&decided.resources, pool, RES_NODES, "1", (struct origin){0}, err) < 0)
        return -1;
    if (policy_apply(site->policy, pool, site->inventory, site->owner, &decided, &work->decision,
                     err) < 0)
        return -1;
    if (work->old->native && work->decision.stopped)
        return errmsg_set(err, STATUS_QUEUE_DISABLED,
                          "queue %s: is not started, and cannot hold back a native Slurm job; move "
                          "the job once it is",
                          work->decision.queue);
    take_decided(work, &decided.resources);
    /* Without accounting a job has no QOS, and Slurm takes no new account. */
    if (work->old->takes_account && !work->decision.unrouted && work->job->qos)
        work->account = decided.account ? decided.account : work->decision.account;
    return 0;
}

static int plan_with(struct replanning *work, bool as_one, struct errmsg *err)
{
    struct plan_rules rules = work->decision.rules;
    struct request request = work->request;

    request.one_job = as_one;
    rules.prefer_single = as_one;
    rules.checks = CHECK_ALL;
    rules.reservation = work->info->resv_name;
    rules.owner = (struct job_owner){.user = work->site->owner->user,
                                     .groups = work->site->owner->groups,
                                     .account = work->account ? work->account : work->info->account,
                                     .qos = work->qos ? work->qos : work->job->qos};
    return plan_create(work->job->pool, &request, &rules, work->site->inventory,
                       work->decision.partition, &work->plan, err);
}

/* Slurm can add no component to a job and take none away. So a job of one is planned as one where
 * it can be; if not, the second try finds the cause. */
static int make_plan(struct replanning *work, struct errmsg *err)
{
    size_t count = work->job->component_count;

    if (count == 1 && plan_with(work, true, err) == 0)
        return 0;
    if (plan_with(work, false, err) < 0)
        return -1;
    if (work->old->native || work->plan.count == count)
        return 0;
    return errmsg_set(
        err, work->change->queue ? STATUS_EXCEEDS : STATUS_BAD_VALUE,
        "in queue %s the number of its unlike parts (Slurm's components) would change "
        "from %zu to %zu, which Slurm cannot do; " RESUBMIT,
        work->decision.queue, count, work->plan.count);
}

/* Slurm takes no update of --batch. An old one does no harm where any node may run the script. */
static bool first_node_holds(const struct replanning *work)
{
    const char *wanted = work->plan.components[0].batch_features;

    if (text_equal(wanted, work->info->batch_features))
        return true;
    return !wanted && !work->plan.order_count;
}

/* Nor of --exclusive. A job that keeps its nodes to itself still gets all that it asks for. */
static bool sharing_holds(const struct replanning *work)
{
    const struct resource *named = work->change->resources.item;
    bool alone = work->info->shared == JOB_SHARED_NONE;
    bool with_owner = work->info->shared == JOB_SHARED_USER;

    if (work->decision.partition->exclusive)
        return true;
    if (work->plan.sharing == SHARE_NONE)
        return alone;
    if (work->plan.sharing == SHARE_USER)
        return alone || with_owner;
    return !(named[RES_NACCESSPOLICY].text && (alone || with_owner));
}

/* An update that clears a component's GPUs leaves it in need of nodes that have some. */
static bool loses_all_gpus(const struct replanning *work)
{
    for (size_t i = 0; i < work->plan.count && i < work->old->extent_count; i++)
        if (work->old->extents[i].gpus && !work->plan.components[i].extent.gpus)
            return true;
    return false;
}

static int check_fixed_fields(const struct replanning *work, struct errmsg *err)
{
    int status = work->change->queue ? STATUS_EXCEEDS : STATUS_BAD_VALUE;

    if (!first_node_holds(work))
        return errmsg_set(err, status,
                          "the number of its unlike parts or the kind of its first node would "
                          "change, which Slurm cannot do; " RESUBMIT);
    if (loses_all_gpus(work))
        return errmsg_set(err, status, "Slurm cannot take all GPUs away from a job; " RESUBMIT);
    if (!sharing_holds(work))
        return errmsg_set(
            err, status,
            "whether it shares its nodes would change, which Slurm cannot do; " RESUBMIT);
    return 0;
}

/* A job that names no QOS gets the new queue's, or its owner's in place of the old queue's. It must
 * go by name: from 24.11 on, Slurm takes no empty one. */
static const char *choose_qos(const struct replanning *work)
{
    const struct queue *old = policy_queue(work->site->policy, work->job->queue);
    const char *named = work->request.resources.item[RES_QOS].text;
    const struct association *association;

    if (named)
        return text_equal(named, work->old->resources.item[RES_QOS].text) ? NULL : named;
    /* Without accounting a job has none. */
    if (text_equal(work->job->queue, work->decision.queue) || !work->job->qos)
        return NULL;
    if (work->decision.qos || !old || !(old->qos || old->routing))
        return work->decision.qos;
    association =
        accounting_association(&work->site->inventory->accounting, work->site->owner->user,
                               work->info->account, work->decision.partition->name);
    return association && association->default_qos ? association->default_qos : SLURMS_OWN_QOS;
}

/* The node takes a changed record from the job's admin_comment, so that must hold all of it. */
static int check_record_fits(const struct record *record, struct pool *pool, struct errmsg *err)
{
    const char *comment = record_for_comment(record, NULL, pool, err);
    struct record stored;

    if (!comment || record_parse(pool, record_in_comment(comment), &stored, err) < 0)
        return -1;
    if (stored.order_count == record->order_count)
        return 0;
    return errmsg_set(err, STATUS_EXCEEDS, "it names too many hosts to be changed; " RESUBMIT);
}

static int take_plan(const struct replanning *work, struct record *record, struct errmsg *err)
{
    const struct plan *plan = &work->plan;
    const char *workers = work->request.resources.item[RES_WORKERS].text;

    record->extents = pool_array(work->job->pool, plan->count, sizeof *record->extents);
    if (!record->extents)
        return errmsg_nomem(err);
    for (size_t i = 0; i < plan->count; i++)
        record->extents[i] = plan->components[i].extent;
    record->order = plan->order;
    record->order_count = plan->order_count;
    record->shares_cores = plan->shares_cores;
    record->resources = work->request.resources;
    record->replanned = true;
    if (!text_equal(workers, work->old->resources.item[RES_WORKERS].text))
        record->workers = work->decision.workers;
    record->unrouted = work->decision.unrouted;
    if (!work->decision.unrouted)
        record->takes_account = false;
    /* Its features and exclusions are the planner's again, so tending starts anew. */
    record->tending = (struct tending){.gate = record->tending.gate, .divides_exclusions = true};
    return check_record_fits(record, work->job->pool, err);
}

static int write_record(const struct replanning *work, struct record *record, struct errmsg *err)
{
    *record = *work->old;
    if (!record->first_queue && !text_equal(record->queue, work->decision.queue))
        record->first_queue = record->queue;
    record->queue = work->decision.queue;
    record->partition = pool_strdup(work->job->pool, work->decision.partition->name);
    record->owns_queue = true;
    if (!record->partition)
        return errmsg_nomem(err);
    return record->native ? 0 : take_plan(work, record, err);
}

static int write_settings(const struct replanning *work, struct replan *result, struct errmsg *err)
{
    struct replan_target target = {.old = work->old,
                                   .record = &result->record,
                                   .resources = &work->request.resources,
                                   .partition = work->decision.partition,
                                   .plan = &work->plan,
                                   .qos = work->qos,
                                   .account = work->account};

    return replan_settings(work->job, &target, &result->settings, &result->undo, err);
}

int replan_job(const struct replan_site *site, const struct job *job, const struct record *record,
               const struct change *change, struct replan *result, struct errmsg *err)
{
    const struct queue *queue = policy_queue(site->policy, job->queue);
    struct replanning work = {.site = site,
                              .job = job,
                              .info = job_slurm_info(job),
                              .old = record,
                              .change = change,
                              .was_unrouted = queue && queue->routing && record->queue_stopped};

    *result = (struct replan){0};
    if (record->native && change_names_resources(change))
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "it is a native Slurm job; change it with scontrol, or " RESUBMIT);
    if (describe_job(&work, err) < 0)
        return -1;
    if (ask_policy(&work, err) < 0) {
        result->may_be_stale = err->status == STATUS_UNKNOWN_QUEUE;
        return -1;
    }
    if (!change->queue && !change_names_resources(change) &&
        text_equal(work.decision.queue, job->queue)) {
        result->stays_unrouted = true;
        return 0;
    }
    work.qos = choose_qos(&work);
    if (make_plan(&work, err) < 0) {
        result->may_be_stale = work.plan.may_be_stale;
        return -1;
    }
    if (!record->native && check_fixed_fields(&work, err) < 0)
        return -1;
    if (write_record(&work, &result->record, err) < 0)
        return -1;
    return write_settings(&work, result, err);
}
