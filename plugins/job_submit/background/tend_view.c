#include "plugins/job_submit/background/tend_view.h"

#include "lib/jobs/job_exclusions.h"
#include "lib/plan/constraint.h"
#include "lib/plan/counted_parts.h"
#include "lib/plan/preemption.h"
#include "lib/slurm/cluster.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/occupancy.h"

#include <sys/param.h>

static bool read_exclusions(struct tend_view *view)
{
    size_t count = view->waiting->count;

    view->owners_exclusions = pool_array(view->pool, count, sizeof *view->owners_exclusions);
    view->our_exclusions = pool_array(view->pool, count, sizeof *view->our_exclusions);
    if (!view->owners_exclusions || !view->our_exclusions)
        return false;
    for (size_t i = 0; i < count; i++) {
        struct exclusions lists =
            job_exclusions(view->pool, &view->record.tending, view->waiting->components, count, i);

        if (!lists.owners)
            return false;
        view->owners_exclusions[i] = lists.owners;
        view->our_exclusions[i] = lists.ours;
    }
    return true;
}

static bool read_components(struct tend_view *view)
{
    size_t count = view->waiting->count;
    struct waiting_component *components = pool_array(view->pool, count, sizeof *components);

    if (!components)
        return false;
    for (size_t i = 0; i < count; i++) {
        const slurm_job_info_t *info = view->waiting->components[i];

        components[i].priority = info->priority;
        components[i].nice = (int32_t)((int64_t)info->nice - NICE_OFFSET);
        components[i].reserved_for = info->sched_nodes ? info->start_time : 0;
        view->tended.nodes += view->record.extents[i].units;
    }
    view->tended.components = components;
    view->tended.component_count = count;
    return true;
}

static void read_claim(struct tend_view *view, const struct inventory *inventory, size_t rank)
{
    const slurm_job_info_t *first = view->waiting->components[0];
    const struct partition *partition = view->waiting->partition;
    const struct partition *reservation = inventory_reservation(inventory, first->resv_name);
    struct waiting_job *job = &view->tended.job;

    job->partition = partition;
    job->claim = (struct claim){
        .rank = rank,
        .duration = occupancy_duration(first, partition),
        .user = first->user_id,
        .whole_nodes = partition->exclusive || first->shared == JOB_SHARED_NONE,
        .keeps_other_users_out = first->shared == JOB_SHARED_USER,
        .reservation = first->resv_name,
        .may_preempt = preemption_victims(view->pool, inventory, partition, first->qos),
    };
    if (reservation_confines(reservation)) {
        job->reservation = reservation;
        job->not_before = reservation->terms.start;
    }
}

const char *tend_view_plain_features(const struct tend_view *view)
{
    struct counted_feature counts[COUNTED_PARTS_MAX_COUNTS];
    size_t count =
        constraint_read_counts(view->pool, view->counts, counts, COUNTED_PARTS_MAX_COUNTS);
    struct builder any_of = {0};
    uint64_t counted = 0;

    for (size_t i = 0; i < count; i++) {
        builder_join(&any_of, "|", counts[i].constraint);
        counted += counts[i].nodes;
    }
    if (counted < view->tended.nodes)
        builder_discard(&any_of);
    return builder_finish(&any_of, view->pool);
}

/* Features that the owner has set since the job was pinned are the owner's to keep. */
static bool read_counted(struct tend_view *view)
{
    const char *features = view->waiting->components[0]->features;

    if (constraint_has_counts(features)) {
        view->counts = features;
        return true;
    }
    view->counts = view->record.tending.counts;
    if (!view->counts)
        return false;
    view->tended.is_pinned = text_equal(features ? features : "", tend_view_plain_features(view));
    return true;
}

bool tend_view_read(struct pool *pool, const struct inventory *inventory,
                    const struct waiting *waiting, size_t rank, struct tend_view *view)
{
    *view = (struct tend_view){.waiting = waiting, .pool = pool};
    if (!round_read_record(pool, waiting->components[0], &view->record))
        return false;
    if (view->record.native || view->record.extent_count != waiting->count)
        return false;
    if (!read_exclusions(view) || !read_components(view))
        return false;
    if (waiting->partition)
        read_claim(view, inventory, rank);
    return waiting->count > 1 || read_counted(view);
}

static bool read_hosts(struct pool *pool, const struct inventory *inventory, const char *list,
                       const bool **flags)
{
    struct errmsg ignored;

    return cluster_flag_hosts(pool, inventory, list, flags, &ignored) == 0;
}

static bool read_part(const struct tend_view *view, const struct inventory *inventory,
                      size_t component, struct waiting_part *part)
{
    const slurm_job_info_t *info = view->waiting->components[component];
    const struct extent *extent = &view->record.extents[component];
    /* A site's submit plugin may have given it GPUs. */
    uint32_t gpus = cluster_gpus_asked(info->tres_per_node);

    *part = (struct waiting_part){.nodes = extent->units,
                                  .slots = extent->cpus,
                                  .gpus = MAX(extent->gpus, gpus),
                                  .memory = occupancy_memory(info),
                                  .constraint = info->features};
    if (extent->floating)
        return false;
    return read_hosts(view->pool, inventory, info->req_nodes, &part->named) &&
           read_hosts(view->pool, inventory, view->owners_exclusions[component], &part->refused) &&
           read_hosts(view->pool, inventory, view->our_exclusions[component], &part->excluded);
}

bool tend_view_add_parts(struct tend_view *view, const struct inventory *inventory)
{
    size_t count = view->waiting->count;
    struct waiting_part *parts =
        pool_array(view->pool, view->counts ? PLAN_MAX_COMPONENTS : count, sizeof *parts);

    if (!parts || !view->waiting->partition)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_part(view, inventory, i, &parts[i]))
            return false;
    if (view->counts) {
        const struct counted_job job = {view->counts, view->record.order, view->record.order_count};

        count = counted_parts_split(view->pool, inventory, &job, parts);
    }
    view->tended.job.parts = parts;
    view->tended.job.part_count = count;
    return count > 0;
}
