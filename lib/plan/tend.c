/* tend.c: Slurm plans a job's components in the order of their priority, each no earlier than those
 * before it, and never takes a choice back. So two things go wrong:
 *
 * - A component takes the nodes that another needs. Cure: exclude from each the nodes that a
 *   matching gave to the others.
 * - A component reserves idle nodes for now, though the job must wait for a later one. Cure: have
 *   the latest planned first.
 *
 * Backfill cannot plan counted features at all. Such a job is pinned: every node but its matched
 * ones is excluded, which lets plain features stand in for the counts. */
#include "lib/plan/tend.h"

#include "lib/plan/constraint.h"

#include <sys/param.h>

enum {
    /* Backfill plans in steps of a minute, so it and we can differ by that much. */
    SAME_START_SECONDS = 60,
    /* A plan is replaced only for one that is this much earlier. */
    WORTH_REPLANNING_SECONDS = 120,
    /* One would do, but Slurm rounds each component's priority by itself. */
    PRIORITY_LEAD = 2,
    LOWEST_PRIORITY = 1,
    MAX_NICE = 2000000000,
};

static bool is_counted(const struct tended_job *tended)
{
    return tended->component_count == 1;
}

/* Backfill breaks a tie by the job id, which rises with the position. */
static int first_component(const struct tended_job *tended)
{
    size_t first = 0;

    for (size_t c = 1; c < tended->component_count; c++)
        if (tended->components[c].priority > tended->components[first].priority)
            first = c;
    return (int)first;
}

int tend_late_component(const struct tended_job *tended)
{
    const struct waiting_component *components = tended->components;
    int first = first_component(tended), latest = first, unplanned = TEND_NO_COMPONENT;

    /* Backfill skips the rest, so the job keeps no node from anyone. */
    if (!components[first].reserved_for)
        return TEND_NO_COMPONENT;
    for (int c = 0; c < (int)tended->component_count; c++) {
        if (components[c].reserved_for > components[latest].reserved_for)
            latest = c;
        /* Of several with no plan, the first in priority is the cause: the others were skipped. */
        if (!components[c].reserved_for &&
            (unplanned == TEND_NO_COMPONENT ||
             components[c].priority > components[unplanned].priority))
            unplanned = c;
    }
    if (unplanned != TEND_NO_COMPONENT)
        return unplanned;
    if (components[latest].reserved_for > components[first].reserved_for + SAME_START_SECONDS)
        return latest;
    return TEND_NO_COMPONENT;
}

static int32_t bounded_nice(int64_t nice)
{
    return (int32_t)MAX(MIN(nice, MAX_NICE), -MAX_NICE);
}

/* Under bf_hetjob_prio=min other jobs see only the lowest of the components' priorities. All but
 * the first are brought down to it, so the job neither gains nor loses, and the owner's own nice
 * value keeps its effect. */
void tend_put_first(const struct tended_job *tended, int first, int32_t *nice)
{
    const struct waiting_component *components = tended->components;
    int64_t lowest = UINT32_MAX, nicest = INT32_MIN;

    for (size_t c = 0; c < tended->component_count; c++) {
        nice[c] = components[c].nice;
        lowest = MIN(lowest, components[c].priority);
        nicest = MAX(nicest, components[c].nice);
    }
    if (first == first_component(tended))
        return;
    for (size_t c = 0; c < tended->component_count; c++) {
        int64_t above_lowest = components[c].priority - lowest;
        int64_t wanted = components[c].nice + above_lowest;

        if ((int)c == first)
            wanted -= PRIORITY_LEAD;
        nice[c] = bounded_nice(wanted);
    }
    if (lowest > LOWEST_PRIORITY)
        return;
    /* Slurm shows no priority below its floor, so the distance to it is unknown. A nice value below
     * 0 lifts a component off it for sure, and the others get back the owner's. */
    for (size_t c = 0; c < tended->component_count; c++)
        nice[c] = bounded_nice(MAX(nice[c], nicest));
    nice[first] = MIN(components[first].nice, 0) - PRIORITY_LEAD - LOWEST_PRIORITY;
}

/* The start for which all components hold nodes together; 0 if they do not. */
static time_t planned_start(const struct tended_job *tended)
{
    time_t start = 0;

    if (tended->is_unseen || tend_late_component(tended) != TEND_NO_COMPONENT)
        return 0;
    for (size_t c = 0; c < tended->component_count; c++) {
        if (!tended->components[c].reserved_for)
            return 0;
        start = MAX(start, tended->components[c].reserved_for);
    }
    return start;
}

enum tend_urgency tend_urgency(const struct tended_job *tended, const struct timetable *timetable)
{
    size_t nodes_with_room = timetable->inventory->node_count - timetable->full_nodes;

    if (tended->nodes <= nodes_with_room || tended->job.claim.may_preempt)
        return TEND_NOW;
    if (tend_late_component(tended) != TEND_NO_COMPONENT)
        return TEND_NOW;
    if (is_counted(tended) && !tended->is_pinned)
        return TEND_NOW;
    return TEND_IF_TIME_IS_LEFT;
}

static bool is_excluded(const struct placement_search *placement, size_t part, size_t node)
{
    const bool *excluded = placement->job->parts[part].excluded;

    return excluded && excluded[node];
}

/* With plain features, a node that has joined the cluster since could take any part's place. */
static bool is_pinned_exactly(const struct tended_job *tended, const struct inventory *inventory)
{
    const bool *excluded = tended->job.parts[0].excluded;
    size_t open = inventory->node_count;

    for (size_t node = 0; excluded && node < inventory->node_count; node++)
        if (excluded[node])
            open--;
    return tended->is_pinned && open == tended->nodes;
}

static bool is_candidate(const struct placement_search *placement, size_t part, size_t node)
{
    return placement_chance(placement, part, node)->room_at != TIME_NEVER;
}

static bool is_open(const struct placement_search *placement, size_t part, size_t node)
{
    return is_candidate(placement, part, node) && !is_excluded(placement, part, node);
}

/* Whether Slurm, as the exclusions stand, can give the node to this part and to no other. */
static bool is_open_to_it_alone(const struct placement_search *placement, size_t part, size_t node)
{
    for (size_t other = 0; other < placement->job->part_count; other++)
        if (other != part && is_open(placement, other, node))
            return false;
    return is_open(placement, part, node);
}

/* A node that has room for the part at the start, but is promised to a job that comes first. Slurm
 * starts a job on nodes that it picks afresh, with no regard for its own promises. */
static bool is_promised_away(const struct placement_search *placement, size_t part, size_t node)
{
    const struct chance *chance = placement_chance(placement, part, node);

    return chance->room_at <= placement->start && chance->start_at > placement->start;
}

static bool may_break_promise(const struct placement_search *placement)
{
    for (size_t p = 0; p < placement->job->part_count; p++)
        for (size_t node = 0; node < placement->timetable->inventory->node_count; node++)
            if (is_open(placement, p, node) && is_promised_away(placement, p, node))
                return true;
    return false;
}

/* A node that two parts may take, and that has room for both before the job can start. Backfill
 * would plan them there one after the other, and whichever went first would reserve too early. */
static bool tempts_two_parts(const struct placement_search *placement, size_t node,
                             placement_filter *may_take)
{
    size_t tempted = 0;

    for (size_t p = 0; p < placement->job->part_count; p++)
        if (may_take(placement, p, node) &&
            placement_chance(placement, p, node)->room_at < placement->start)
            tempted++;
    return tempted > 1;
}

static bool may_collide_early(const struct placement_search *placement)
{
    for (size_t node = 0; node < placement->timetable->inventory->node_count; node++)
        if (tempts_two_parts(placement, node, is_open))
            return true;
    return false;
}

/* Whether the exclusions as they stand lead Slurm to a placement at this time. If so, that becomes
 * the matching. */
static bool exclusions_serve(const struct tended_job *tended, struct placement_search *placement)
{
    if (is_counted(tended))
        return placement_match_within(placement, is_open);
    if (placement->start == placement->timetable->now && may_break_promise(placement))
        return false;
    if (may_collide_early(placement))
        return false;
    return placement_match_within(placement, is_open_to_it_alone);
}

static bool must_exclude(const struct tended_job *tended, const struct placement_search *placement,
                         size_t component, size_t node)
{
    int owner = placement->part_of_node[node];

    if (is_counted(tended))
        return owner == PLACEMENT_UNUSED;
    if (!is_candidate(placement, component, node) || owner == (int)component)
        return false;
    if (owner != PLACEMENT_UNUSED || is_promised_away(placement, component, node))
        return true;
    return tempts_two_parts(placement, node, is_candidate);
}

static bool **list_exclusions(const struct tended_job *tended,
                              const struct placement_search *placement)
{
    size_t nodes = placement->timetable->inventory->node_count;
    bool **lists = pool_array(placement->pool, tended->component_count, sizeof *lists);

    for (size_t c = 0; lists && c < tended->component_count; c++) {
        lists[c] = pool_array(placement->pool, nodes, sizeof **lists);
        if (!lists[c])
            return NULL;
        for (size_t node = 0; node < nodes; node++)
            lists[c][node] = must_exclude(tended, placement, c, node);
    }
    return lists;
}

/* The part that keeps the job waiting: one of its nodes cannot be had any earlier. If the job can
 * start now, it is one that preempts, since a start that must wait for a victim is undone. */
static int latest_part(const struct placement_search *placement)
{
    const struct timetable *timetable = placement->timetable;
    int latest = TEND_NO_COMPONENT;
    time_t latest_time = timetable->now;

    for (uint32_t node = 0; node < timetable->inventory->node_count; node++) {
        int part = placement->part_of_node[node];
        const struct chance *chance;
        time_t earliest;

        if (part == PLACEMENT_UNUSED)
            continue;
        chance = placement_chance(placement, (size_t)part, node);
        earliest =
            timetable_unpromised_at(timetable, node, &placement->job->claim, chance->room_at);
        if (earliest > latest_time || (chance->preempts && latest == TEND_NO_COMPONENT)) {
            latest = part;
            latest_time = earliest;
        }
    }
    return latest;
}

/* A failure here only makes the jobs that come later less well informed. */
static void replace_promises(const struct placement_search *placement, struct timetable *timetable)
{
    const struct claim *claim = &placement->job->claim;
    struct promise promise = {.from = placement->start,
                              .until = placement->start + claim->duration,
                              .rank = claim->rank,
                              .is_new = true};

    timetable->withdrawn[claim->rank] = true;
    for (uint32_t node = 0; node < timetable->inventory->node_count; node++)
        if (placement->part_of_node[node] != PLACEMENT_UNUSED)
            timetable_add_promise(timetable, node, promise);
}

struct tend_match tend_match(const struct tended_job *tended, struct timetable *timetable,
                             struct pool *pool, long *steps_left)
{
    struct placement_search placement = {
        .job = &tended->job, .timetable = timetable, .pool = pool, .steps_left = steps_left};
    struct tend_match match = {.verdict = TEND_UNKNOWN, .latest = TEND_NO_COMPONENT};
    enum placement_result found = placement_find(&placement);
    time_t planned = planned_start(tended);
    bool is_loose = is_counted(tended) && !is_pinned_exactly(tended, timetable->inventory);

    if (found == PLACEMENT_NONE)
        match.verdict = TEND_CLEAR;
    if (found != PLACEMENT_FOUND)
        return match;
    match.verdict = TEND_KEEP;
    match.starts_now = placement.start == timetable->now;
    /* Every update costs the controller a write lock, and a good plan needs none. */
    if (!is_loose && !match.starts_now && planned &&
        planned <= placement.start + WORTH_REPLANNING_SECONDS)
        return match;

    if (is_loose || !exclusions_serve(tended, &placement)) {
        match.excluded = list_exclusions(tended, &placement);
        match.verdict = match.excluded ? TEND_EXCLUDE : TEND_UNKNOWN;
    }
    if (!is_counted(tended))
        match.latest = latest_part(&placement);
    /* A job that backfill does not reach, or may not reserve for, has no claim on later ones. */
    if (match.verdict == TEND_EXCLUDE || tended->is_unseen)
        replace_promises(&placement, timetable);
    return match;
}

char *tend_unnamed_hosts(const struct tended_job *tended, const struct inventory *inventory,
                         struct pool *pool)
{
    bool *unnamed = pool_array(pool, inventory->node_count, sizeof *unnamed);

    if (!unnamed)
        return NULL;
    for (size_t p = 0; p < tended->job.part_count; p++) {
        const struct waiting_part *part = &tended->job.parts[p];

        for (size_t c = 0; part->named && c < inventory->class_count; c++) {
            const struct node_class *class = &inventory->classes[c];

            if (!constraint_holds(part->constraint, inventory, class))
                continue;
            for (uint32_t i = 0; i < class->size; i++)
                unnamed[class->members[i]] = !part->named[class->members[i]];
        }
    }
    return inventory_list_nodes(pool, inventory, unnamed);
}
