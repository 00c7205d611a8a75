#include "plugins/job_submit/additions.h"

#include "lib/plan/counted_parts.h"
#include "lib/slurm/cluster.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/snapshot.h"

#include <sys/param.h>

enum { MAX_STEPS = 20000000 }; /* some milliseconds */

/* The planned job on an idle cluster. */
struct trial {
    struct pool *pool;
    const struct inventory *inventory;
    const struct plan *plan;
    struct waiting_job job; /* without its parts */
};

static bool adds_exclusions(const struct addition *addition, const struct component *component)
{
    return addition->excluded && !text_equal(addition->excluded, component->avoided);
}

static bool adds_gpus(const struct addition *addition, const struct component *component)
{
    return addition->gpus > component->extent.gpus;
}

static bool adds_any(const struct addition *additions, const struct component *components,
                     size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (adds_exclusions(&additions[i], &components[i]) ||
            adds_gpus(&additions[i], &components[i]))
            return true;
    return false;
}

static bool fill_part(const struct trial *trial, const struct component *component,
                      const struct addition *addition, struct waiting_part *part)
{
    struct errmsg ignored;

    *part = (struct waiting_part){.nodes = component->extent.units,
                                  .slots = component->extent.cpus,
                                  .gpus = MAX(component->extent.gpus, addition->gpus),
                                  .memory = component->memory,
                                  .constraint = component->features};
    if (!part->memory.mb)
        part->memory = trial->job.partition->default_memory;
    if (cluster_flag_hosts(trial->pool, trial->inventory, component->hosts, &part->named,
                           &ignored) < 0)
        return false;
    return cluster_flag_hosts(trial->pool, trial->inventory, addition->excluded, &part->refused,
                              &ignored) == 0;
}

/* For count components from first on, with one addition each. */
static enum placement_result try_components(const struct trial *trial, size_t first, size_t count,
                                            const struct addition *additions)
{
    const struct plan *plan = trial->plan;
    struct waiting_part parts[PLAN_MAX_COMPONENTS];
    struct waiting_job job = trial->job;
    struct timetable idle;
    long steps_left = MAX_STEPS;
    struct placement_search search = {
        .job = &job, .timetable = &idle, .pool = trial->pool, .steps_left = &steps_left};

    for (size_t i = 0; i < count; i++)
        if (!fill_part(trial, &plan->components[first + i], &additions[i], &parts[i]))
            return PLACEMENT_UNKNOWN;
    job.parts = parts;
    job.part_count = count;
    if (plan->is_counted) {
        const struct counted_job counted = {plan->components[0].features, plan->order,
                                            plan->order_count};

        job.part_count = counted_parts_split(trial->pool, trial->inventory, &counted, parts);
    }
    if (!job.part_count || timetable_create(&idle, trial->pool, trial->inventory, 1, 0) < 0)
        return PLACEMENT_UNKNOWN;
    return placement_find(&search);
}

static bool fits_with_planned_exclusions(const struct trial *trial, size_t index,
                                         struct addition addition)
{
    const char *planned = trial->plan->components[index].excluded;

    if (addition.excluded)
        addition.excluded = pool_printf(trial->pool, "%s,%s", addition.excluded, planned);
    else
        addition.excluded = planned;
    return try_components(trial, index, 1, &addition) != PLACEMENT_NONE;
}

/* Where the job would not be found to fit even without them, the planner knows better. */
static bool leave_too_few_nodes(const struct trial *trial, const struct addition *additions)
{
    static const struct addition none[PLAN_MAX_COMPONENTS];
    size_t count = trial->plan->count;

    return try_components(trial, 0, count, additions) == PLACEMENT_NONE &&
           try_components(trial, 0, count, none) == PLACEMENT_FOUND;
}

static int refuse(struct pool *pool, const struct plan *plan, const struct addition *additions,
                  struct errmsg *err)
{
    struct words causes = {0};
    const char *text;

    for (size_t i = 0; i < plan->count; i++) {
        const struct addition *addition = &additions[i];
        const char *cause;

        if (adds_gpus(addition, &plan->components[i]))
            cause = pool_printf(pool, "is given %u GPU%s on a node", addition->gpus,
                                addition->gpus == 1 ? "" : "s");
        else if (adds_exclusions(addition, &plan->components[i]))
            cause = pool_printf(pool, "excludes %.200s", addition->excluded);
        else
            continue;
        if (!cause || (!words_has(&causes, cause) && words_add(&causes, pool, cause) < 0))
            return errmsg_nomem(err);
    }
    text = words_join(&causes, pool, " and ");
    if (!text)
        return errmsg_nomem(err);
    return errmsg_set(err, STATUS_EXCEEDS,
                      "too few nodes are left for the job, as it %.600s; ask for fewer nodes or "
                      "others, or tell an admin if the site's submit plugin did that",
                      text);
}

/* Returns false if the partition has just been removed, which Slurm will say. */
static bool begin_trial(struct trial *trial, const char *partition, const job_desc_msg_t *job)
{
    const struct partition *reservation = inventory_reservation(trial->inventory, job->reservation);

    trial->job.partition = inventory_partition(trial->inventory, partition);
    if (!trial->job.partition)
        return false;
    trial->job.claim.whole_nodes =
        trial->job.partition->exclusive || job->shared == JOB_SHARED_NONE;
    if (reservation_confines(reservation))
        trial->job.reservation = reservation;
    return true;
}

static int judge(const struct trial *trial, struct component *component,
                 const struct addition *additions, size_t index, struct errmsg *err)
{
    const struct plan *plan = trial->plan;
    /* A job of one component is exact only by the planner's exclusions. */
    bool may_drop = plan->count > 1 && component->excluded;
    /* Without additions of its own, the planner has shown that it fits. */
    bool is_in_doubt = adds_any(&additions[index], component, 1);

    if (may_drop && is_in_doubt && !fits_with_planned_exclusions(trial, index, additions[index]))
        component->excluded = NULL;
    if (index + 1 == plan->count && leave_too_few_nodes(trial, additions))
        return refuse(trial->pool, plan, additions, err);
    return 0;
}

int additions_review(struct pool *pool, struct resolution *resolution, struct addition *additions,
                     size_t index, const job_desc_msg_t *job, struct errmsg *err)
{
    struct plan *plan = &resolution->plan;
    struct pool work = {0};
    struct trial trial = {.pool = &work, .plan = plan};
    struct snapshot *snapshot;
    int result = 0;

    additions[index] = (struct addition){job->exc_nodes, cluster_gpus_asked(job->tres_per_node)};
    if (pool_keep(pool, &additions[index].excluded) < 0)
        return errmsg_nomem(err);
    /* A floating component is the whole job, so Slurm's own check is enough. */
    if (plan->components[0].extent.floating || !adds_any(additions, plan->components, index + 1))
        return 0;
    snapshot = snapshot_acquire();
    if (!snapshot)
        return 0;
    trial.inventory = snapshot->inventory;
    if (begin_trial(&trial, resolution->record.partition, job))
        result = judge(&trial, &plan->components[index], additions, index, err);
    snapshot_release(snapshot);
    pool_release(&work);
    return result;
}
