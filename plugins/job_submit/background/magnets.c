/* magnets.c: a plain job starts in a magnetic reservation or outside it, wherever it first can. A
 * job of unlike parts is in one only by its name. So this duty sets and clears the name of such a
 * job while it waits, unless its owner asked for a reservation. */
#include "plugins/job_submit/background/duties.h"

#include "lib/plan/plan.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/occupancy.h"
#include "plugins/job_submit/background/tend_view.h"
#include "plugins/job_submit/background/users.h"

enum {
    MAX_STEPS = 10000000, /* in one round */
    STEPS_FOR_NODE = 32,  /* of reading a part's host lists */
    LOOK_MS = 5000,
};

struct mover {
    struct round *round;
    struct waiting *waiting;
    size_t waiting_count;
    struct timetable timetable;
    long steps_left;
};

static bool has_magnet(const struct inventory *inventory)
{
    for (size_t r = 0; r < inventory->reservation_count; r++)
        if (inventory->partitions[inventory->partition_count + r].terms.is_magnetic)
            return true;
    return false;
}

/* Slurm would end a longer job with the reservation, or hold it if it still waits then. */
static bool has_time_for(const struct partition *magnet, const struct tend_view *view)
{
    uint64_t longest = magnet->terms.longest_job;

    return !longest || (uint64_t)view->tended.job.claim.duration <= longest;
}

static bool admits(const struct mover *mover, const struct partition *magnet,
                   const struct tend_view *view)
{
    const slurm_job_info_t *info = view->waiting->components[0];
    struct job_owner owner = {.account = info->account};
    struct submitter who;
    struct errmsg ignored;

    if (site_submitter(info->user_id, info->group_id, view->pool, &who, &ignored) != SITE_KNOWN)
        return false;
    owner.user = who.user;
    owner.groups = who.groups;
    return reservation_admits(&magnet->terms, &owner,
                              accounting_association(&mover->round->inventory->accounting, who.user,
                                                     info->account, info->partition));
}

/* In a reservation, or with NULL outside all. */
static bool could_start_now(struct mover *mover, const struct tend_view *view,
                            const struct partition *magnet)
{
    struct waiting_job job = view->tended.job;
    struct placement_search search = {.job = &job,
                                      .timetable = &mover->timetable,
                                      .pool = view->pool,
                                      .steps_left = &mover->steps_left};

    if (magnet && !magnet->terms.is_open)
        return false;
    /* Jobs in reservations come first in the queue, which one that leaves must not count on. */
    if (!magnet && job.claim.reservation)
        job.claim.rank = mover->waiting_count - 1;
    job.claim.reservation = magnet ? magnet->name : NULL;
    job.reservation = reservation_confines(magnet) ? magnet : NULL;
    job.not_before = 0;
    return placement_find(&search) == PLACEMENT_FOUND && search.start <= mover->round->now;
}

/* Returns the reservation to be in, or NULL for none. */
static const struct partition *choose(struct mover *mover, struct tend_view *view,
                                      const struct partition *present)
{
    const struct inventory *inventory = mover->round->inventory;

    if (present && !has_time_for(present, view))
        return NULL;
    if (view->waiting->priority == 0 || mover->steps_left <= 0)
        return present;
    mover->steps_left -= (long)(view->waiting->count * inventory->node_count * STEPS_FOR_NODE);
    if (!tend_view_add_parts(view, inventory) || could_start_now(mover, view, present))
        return present;
    if (present && could_start_now(mover, view, NULL))
        return NULL;
    for (size_t r = 0; r < inventory->reservation_count; r++) {
        const struct partition *magnet = &inventory->partitions[inventory->partition_count + r];

        if (magnet == present || !magnet->terms.is_magnetic || !has_time_for(magnet, view))
            continue;
        if (admits(mover, magnet, view) && could_start_now(mover, view, magnet))
            return magnet;
    }
    return present;
}

/* Each component is compared, so a round that was cut short is made good by the next. */
static void move(struct round *round, const struct waiting *job, const char *name)
{
    for (size_t i = 0; i < job->count; i++) {
        job_desc_msg_t change;
        struct errmsg err;

        if (text_equal(job->components[i]->resv_name, name))
            continue;
        slurm_init_job_desc_msg(&change);
        change.reservation = (char *)(name ? name : "");
        if (round_update(round, job->components[i], &change, NULL, &err) == 0)
            continue;
        if (err.status != STATUS_BAD_STATE && err.status != STATUS_UNKNOWN_JOB)
            round_log_failure(job->components[0], "cannot change its reservation", &err);
        return;
    }
}

static void look_at(struct mover *mover, size_t rank, struct pool *pool)
{
    const struct inventory *inventory = mover->round->inventory;
    const struct waiting *job = &mover->waiting[rank];
    const char *name = job->components[0]->resv_name;
    const struct partition *present = inventory_reservation(inventory, name), *wanted;
    struct tend_view view;

    if (name && (!present || !present->terms.is_magnetic))
        return;
    if (!job->partition || round_has_changed(mover->round, job->components[0]) ||
        !tend_view_read(pool, inventory, job, rank, &view))
        return;
    if (view.record.resources.item[RES_ADVRES].text || view.record.unsettled)
        return;
    round_look_again(mover->round, LOOK_MS);
    wanted = choose(mover, &view, present);
    move(mover->round, job, wanted ? wanted->name : NULL);
}

static bool has_unlike_parts(const struct mover *mover)
{
    for (size_t rank = 0; rank < mover->waiting_count; rank++)
        if (mover->waiting[rank].has_unlike_parts)
            return true;
    return false;
}

void follow_magnets(struct round *round)
{
    struct mover mover = {.round = round, .steps_left = MAX_STEPS};

    if (!has_magnet(round->inventory))
        return;
    if (waiting_list(round, &mover.waiting, &mover.waiting_count) < 0 || !has_unlike_parts(&mover))
        return;
    if (occupancy_load(round, mover.waiting, mover.waiting_count, &mover.timetable) < 0)
        return;
    for (size_t rank = 0; rank < mover.waiting_count; rank++) {
        struct pool pool = {0};

        if (mover.waiting[rank].has_unlike_parts)
            look_at(&mover, rank, &pool);
        pool_release(&pool);
    }
}
