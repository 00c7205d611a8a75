/* tend.c: the duty that looks after waiting jobs of unlike parts. It gives each to the decisions of
 * lib/plan/tend.h in the order of their priority, and sends what they want. */
#include "plugins/job_submit/background/duties.h"

#include "lib/plan/constraint.h"
#include "plugins/job_submit/background/occupancy.h"
#include "plugins/job_submit/background/park.h"
#include "plugins/job_submit/background/tend_change.h"

enum {
    /* The bounds of one round: some tens of milliseconds of work, and of the controller's locks. */
    MAX_STEPS = 40000000,
    MAX_REQUESTS = 200,
    /* What reading one node's name costs, in steps. */
    STEPS_FOR_NAME = 32,

    LOOK_AT_ELIGIBLE_MS = 500,
    LOOK_AT_OTHERS_MS = 2000,
    /* Slurm's main scheduler starts a job with counts by itself, if nothing waits before it. */
    MAIN_SCHEDULER_SECONDS = 5,
};

struct tender {
    struct round *round;
    struct waiting *waiting;
    size_t waiting_count;
    struct parking parking;
    struct timetable timetable; /* is loaded for the first job that needs it */
    long steps_left;
    int requests_left;
};

static bool is_gated(const struct tend_view *view, time_t now)
{
    time_t gate = view->record.tending.gate;

    for (size_t i = 0; gate > now && i < view->waiting->count; i++)
        if (view->waiting->components[i]->eligible_time == gate)
            return true;
    return false;
}

/* Whether only nodes and limits keep it from starting. */
static bool is_eligible(const struct tend_view *view, time_t now)
{
    for (size_t i = 0; i < view->waiting->count; i++) {
        const slurm_job_info_t *info = view->waiting->components[i];
        bool has_begun =
            info->eligible_time <= now || info->eligible_time == view->record.tending.gate;

        if (info->priority == 0 || !has_begun)
            return false;
        if (info->state_reason == WAIT_DEPENDENCY || info->state_reason == WAIT_DEP_INVALID ||
            info->state_reason == WAIT_ARRAY_TASK_LIMIT)
            return false;
    }
    return true;
}

static struct timetable *timetable_of(struct tender *tender)
{
    if (tender->timetable.nodes)
        return &tender->timetable;
    if (occupancy_load(tender->round, tender->waiting, tender->waiting_count, &tender->timetable) ==
        0)
        return &tender->timetable;
    tender->timetable.nodes = NULL;
    tender->steps_left = 0;
    return NULL;
}

/* Half of the steps are kept for the jobs that need them most, wherever those are in the queue. */
static struct tend_match find_match(struct tender *tender, struct tend_view *view)
{
    const struct tend_match none = {.verdict = TEND_UNKNOWN, .latest = TEND_NO_COMPONENT};
    const struct inventory *inventory = tender->round->inventory;
    struct timetable *timetable = tender->steps_left > 0 ? timetable_of(tender) : NULL;

    if (!timetable)
        return none;
    if (tend_urgency(&view->tended, timetable) != TEND_NOW && tender->steps_left < MAX_STEPS / 2)
        return none;
    tender->steps_left -= (long)(view->waiting->count * inventory->node_count * STEPS_FOR_NAME);
    if (!tend_view_add_parts(view, inventory))
        return none;
    return tend_match(&view->tended, timetable, view->pool, &tender->steps_left);
}

static void set_exclusions(const struct tend_view *view, const char *list,
                           struct tend_change *change)
{
    for (size_t i = 0; i < view->waiting->count; i++)
        change->our_exclusions[i] = list;
}

static bool take_exclusions(const struct tender *tender, const struct tend_view *view,
                            const struct tend_match *match, struct tend_change *change)
{
    for (size_t i = 0; i < view->waiting->count; i++) {
        change->our_exclusions[i] =
            inventory_list_nodes(view->pool, tender->round->inventory, match->excluded[i]);
        if (!change->our_exclusions[i])
            return false;
    }
    return true;
}

static bool park(struct tender *tender, const struct tend_view *view, const char *limit,
                 struct tend_change *change)
{
    const char *all = inventory_list_nodes(view->pool, tender->round->inventory, NULL);
    struct timetable *timetable = timetable_of(tender);

    if (timetable)
        timetable->withdrawn[view->tended.job.claim.rank] = true;
    set_exclusions(view, all, change);
    change->tending.parked_at = tender->round->now;
    change->tending.limit = limit;
    change->tending.limits_digest = tender->parking.limits_digest;
    return all != NULL;
}

static void unpark(struct tend_view *view, struct tend_change *change)
{
    /* With no match to put in their place, no exclusions are better than all. */
    set_exclusions(view, "", change);
    change->tending.parked_at = 0;
    change->tending.limit = NULL;
    change->tending.limits_digest = 0;
    view->tended.is_unseen = true;
}

/* Each of these fills in the change, and returns false if memory ran out. */

static bool tend_components(struct tender *tender, struct tend_view *view,
                            struct tend_change *change)
{
    const char *limit = park_limit(view->waiting);
    int first = tend_late_component(&view->tended);
    struct tend_match match;

    if (view->record.tending.parked_at) {
        if (!park_is_over(&tender->parking, view->waiting, &view->record.tending))
            return true;
        unpark(view, change);
    } else if (limit && park_is_due(&tender->parking, view->waiting, limit)) {
        return park(tender, view, limit, change);
    } else if (limit && !view->tended.is_unseen) {
        /* It reserves nothing, and a match would only go stale. */
        return true;
    }

    match = find_match(tender, view);
    if (match.verdict == TEND_CLEAR)
        set_exclusions(view, "", change);
    if (match.verdict == TEND_EXCLUDE && !take_exclusions(tender, view, &match, change))
        return false;
    /* Backfill's own plan is the better guide, unless there is none or it has just been replaced.
     */
    if (view->tended.is_unseen || match.verdict == TEND_EXCLUDE)
        first = match.latest;
    if (first != TEND_NO_COMPONENT)
        tend_put_first(&view->tended, first, change->nice);
    return true;
}

static bool unpin(struct tender *tender, struct tend_view *view, struct tend_change *change)
{
    const struct inventory *inventory = tender->round->inventory;

    if (!view->tended.job.parts && !tend_view_add_parts(view, inventory))
        return true;
    change->our_exclusions[0] = tend_unnamed_hosts(&view->tended, inventory, view->pool);
    change->features = view->counts;
    change->tending.counts = NULL;
    return change->our_exclusions[0] != NULL;
}

static bool waits_for_main_scheduler(const struct tend_view *view, time_t now)
{
    const slurm_job_info_t *info = view->waiting->components[0];

    if (view->tended.is_pinned || info->state_reason != WAIT_NO_REASON)
        return false;
    return now < info->eligible_time + MAIN_SCHEDULER_SECONDS;
}

/* With its counts back, the main scheduler starts as many elements as fit, where each pinning
 * starts one. But it takes no job that another waits before. */
static bool is_better_unpinned(const struct tend_view *view, const struct tend_match *match)
{
    const slurm_job_info_t *info = view->waiting->components[0];

    return view->tended.is_pinned && match->starts_now && info->array_task_str &&
           info->state_reason != WAIT_PRIORITY;
}

static bool tend_counts(struct tender *tender, struct tend_view *view, struct tend_change *change)
{
    struct tend_match match;

    if (view->record.tending.cannot_be_pinned || park_limit(view->waiting) ||
        waits_for_main_scheduler(view, tender->round->now))
        return true;
    match = find_match(tender, view);
    if (match.verdict == TEND_CLEAR && view->tended.is_pinned)
        return unpin(tender, view, change);
    if (match.verdict != TEND_EXCLUDE)
        return true;
    if (is_better_unpinned(view, &match))
        return unpin(tender, view, change);
    change->features = tend_view_plain_features(view);
    change->tending.counts = view->counts;
    return change->features && take_exclusions(tender, view, &match, change);
}

/* As when its owner sets a new list with scontrol. */
static bool has_lost_exclusions(const struct tender *tender, const struct tend_view *view)
{
    return !*view->our_exclusions[0] && view->tended.nodes < tender->round->inventory->node_count;
}

/* A pinned job is exact only by our exclusions. Returns whether they have failed it. */
static bool mend_pinning(struct tender *tender, struct tend_view *view, struct tend_change *change)
{
    const slurm_job_info_t *info = view->waiting->components[0];

    if (!view->record.tending.counts || constraint_has_counts(info->features))
        return false;
    /* Its owner has given it other features. */
    if (!view->tended.is_pinned) {
        change->our_exclusions[0] = "";
        change->tending.counts = NULL;
        return true;
    }
    /* Slurm holds a job whose nodes lack something that we do not know of, such as a GPU's type. */
    if (info->state_reason == FAIL_BAD_CONSTRAINTS) {
        change->tending.cannot_be_pinned = true;
        change->lifts_hold = info->priority == 0;
    } else if (!has_lost_exclusions(tender, view)) {
        return false;
    }
    if (!unpin(tender, view, change))
        change->our_exclusions[0] = view->our_exclusions[0];
    return true;
}

static bool decide(struct tender *tender, struct tend_view *view, struct tend_change *change)
{
    time_t now = tender->round->now;

    change->opens_gate = view->tended.is_unseen = is_gated(view, now);
    if (view->counts && mend_pinning(tender, view, change))
        return true;
    if (!is_eligible(view, now)) {
        if (view->record.tending.parked_at)
            unpark(view, change);
        /* A release wakes the pass, but nothing tells it of a dependency or a begin time. */
        if (view->waiting->priority != 0)
            round_look_again(tender->round, LOOK_AT_OTHERS_MS);
        return true;
    }
    round_look_again(tender->round, LOOK_AT_ELIGIBLE_MS);
    if (view->counts)
        return tend_counts(tender, view, change);
    return tend_components(tender, view, change);
}

static bool was_changed(const struct round *round, const struct waiting *job)
{
    for (size_t i = 0; i < job->count; i++)
        if (round_has_changed(round, job->components[i]))
            return true;
    return false;
}

static void tend_job(struct tender *tender, size_t rank, struct pool *pool)
{
    const struct waiting *job = &tender->waiting[rank];
    struct tend_change change;
    struct tend_view view;
    struct errmsg err;
    int sent;

    if (was_changed(tender->round, job) || tender->requests_left <= 0) {
        round_look_again(tender->round, LOOK_AT_ELIGIBLE_MS);
        return;
    }
    if (!tend_view_read(pool, tender->round->inventory, job, rank, &view) || view.record.unsettled)
        return;
    if (!tend_change_begin(&view, &change) || !decide(tender, &view, &change)) {
        round_look_again(tender->round, LOOK_AT_OTHERS_MS);
        return;
    }
    sent = tend_change_send(tender->round, &view, &change, &err);
    if (sent != 0)
        round_look_again(tender->round, LOOK_AT_ELIGIBLE_MS);
    tender->requests_left -= sent < 0 ? (int)job->count : sent;
    /* A job that has just started or gone is no fault. */
    if (sent < 0 && err.status != STATUS_BAD_STATE && err.status != STATUS_UNKNOWN_JOB)
        round_log_failure(job->components[0], "cannot steer it to its nodes", &err);
}

static bool has_work(const struct round *round)
{
    for (size_t i = 0; i < round->jobs.count; i++) {
        const slurm_job_info_t *info = round->jobs.sorted[i];

        if ((info->job_state & JOB_STATE_BASE) == JOB_PENDING && waiting_has_unlike_parts(info))
            return true;
    }
    return false;
}

void tend_waiting_jobs(struct round *round)
{
    struct tender tender = {.round = round, .steps_left = MAX_STEPS, .requests_left = MAX_REQUESTS};

    if (!has_work(round))
        return;
    if (waiting_list(round, &tender.waiting, &tender.waiting_count) < 0 ||
        park_begin(round, &tender.parking) < 0) {
        round_look_again(round, LOOK_AT_OTHERS_MS);
        return;
    }
    for (size_t rank = 0; rank < tender.waiting_count; rank++) {
        struct pool pool = {0};

        if (tender.waiting[rank].has_unlike_parts)
            tend_job(&tender, rank, &pool);
        pool_release(&pool);
    }
}
