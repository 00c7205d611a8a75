#include "lib/plan/placement.h"

#include "lib/plan/constraint.h"
#include "lib/plan/flow.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* What one pair of a part and a node counts against the steps, so that they bound memory too. */
enum { STEPS_FOR_CHANCE = 16 };

static size_t node_count(const struct placement_search *placement)
{
    return placement->timetable->inventory->node_count;
}

static struct chance *chance_of(const struct placement_search *placement, size_t part, size_t node)
{
    return &placement->chances[part * node_count(placement) + node];
}

const struct chance *placement_chance(const struct placement_search *placement, size_t part,
                                      size_t node)
{
    return chance_of(placement, part, node);
}

/* What Slurm takes from a node for the part. */
static struct amounts amounts_on(const struct waiting_job *job, const struct waiting_part *part,
                                 const struct node_class *class)
{
    struct amounts wanted = {.cpus = class_charged_cpus(class, part->slots), .gpus = part->gpus};

    if (job->claim.whole_nodes)
        wanted.cpus = class->facts.cpus;
    if (part->memory.mb || job->partition->counts_memory)
        wanted.memory_mb = memory_on_node(part->memory, wanted.cpus, &class->facts);
    return wanted;
}

static bool class_serves(const struct placement_search *placement, const struct waiting_part *part,
                         const struct node_class *class)
{
    const struct inventory *inventory = placement->timetable->inventory;
    const struct waiting_job *job = placement->job;
    struct amounts wanted = amounts_on(job, part, class);

    if (!class_is_in(inventory, class, job->partition))
        return false;
    if (job->reservation && !class_is_in(inventory, class, job->reservation))
        return false;
    if (part->slots > class_usable_slots(class, job->partition))
        return false;
    if (wanted.gpus > class->facts.gpus || wanted.memory_mb > class->facts.memory_mb)
        return false;
    return constraint_holds(part->constraint, inventory, class);
}

static struct chance first_chance(const struct placement_search *placement, uint32_t node,
                                  struct amounts wanted)
{
    struct claim claim = placement->job->claim;
    struct chance chance = {0};

    chance.room_at = timetable_room_at(placement->timetable, node, &claim, wanted);
    if (claim.may_preempt) {
        claim.may_preempt = NULL;
        chance.preempts =
            timetable_room_at(placement->timetable, node, &claim, wanted) > chance.room_at;
    }
    return chance;
}

static void find_chances(struct placement_search *placement, size_t p)
{
    const struct inventory *inventory = placement->timetable->inventory;
    const struct waiting_part *part = &placement->job->parts[p];

    for (size_t c = 0; c < inventory->class_count; c++) {
        const struct node_class *class = &inventory->classes[c];
        struct amounts wanted = amounts_on(placement->job, part, class);
        bool serves = class_serves(placement, part, class);

        for (uint32_t i = 0; i < class->size; i++) {
            uint32_t node = class->members[i];
            bool is_barred =
                (part->named && !part->named[node]) || (part->refused && part->refused[node]);

            if (serves && !is_barred)
                *chance_of(placement, p, node) = first_chance(placement, node, wanted);
            else
                *chance_of(placement, p, node) =
                    (struct chance){.room_at = TIME_NEVER, .start_at = TIME_NEVER};
        }
    }
}

/* Brings each chance up to the placement's start. */
static void update_chances(struct placement_search *placement)
{
    for (size_t p = 0; p < placement->job->part_count; p++) {
        for (uint32_t node = 0; node < node_count(placement); node++) {
            struct chance *chance = chance_of(placement, p, node);

            if (chance->start_at < placement->start)
                chance->start_at =
                    timetable_unpromised_at(placement->timetable, node, &placement->job->claim,
                                            MAX(chance->room_at, placement->start));
        }
    }
}

static int compare_times(const void *a, const void *b)
{
    time_t left = *(const time_t *)a, right = *(const time_t *)b;

    return (left > right) - (left < right);
}

/* When the wanted number of nodes have had a chance for one of some parts. times is work space. */
static time_t enough_nodes_at(const struct placement_search *placement, size_t first_part,
                              size_t end_part, time_t *times)
{
    size_t wanted = 0, ready = 0, later = 0;

    for (size_t p = first_part; p < end_part; p++)
        wanted += placement->job->parts[p].nodes;
    for (size_t node = 0; node < node_count(placement); node++) {
        time_t earliest = TIME_NEVER;

        for (size_t p = first_part; p < end_part; p++)
            earliest = MIN(earliest, chance_of(placement, p, node)->start_at);
        if (earliest == placement->start)
            ready++;
        else if (earliest != TIME_NEVER)
            times[later++] = earliest;
    }
    if (ready >= wanted)
        return placement->start;
    if (ready + later < wanted)
        return TIME_NEVER;
    qsort(times, later, sizeof *times, compare_times);
    return times[wanted - ready - 1];
}

/* No placement starts before each part alone, and all of them together, have enough nodes. */
static time_t lower_bound(const struct placement_search *placement, time_t *times)
{
    size_t parts = placement->job->part_count;
    time_t bound = enough_nodes_at(placement, 0, parts, times);

    for (size_t p = 0; p < parts; p++) {
        time_t alone = enough_nodes_at(placement, p, p + 1, times);

        bound = MAX(bound, alone);
    }
    return bound;
}

static time_t next_chance(const struct placement_search *placement)
{
    time_t next = TIME_NEVER;

    for (size_t i = 0; i < placement->job->part_count * node_count(placement); i++)
        if (placement->chances[i].start_at > placement->start)
            next = MIN(next, placement->chances[i].start_at);
    return next;
}

/* Each node that some part can use at the start is a pile of one. */
static void add_pile(const struct placement_search *placement, uint32_t node,
                     placement_filter *may_use, bool *allowed, struct flow *flow)
{
    struct pile pile = {.id = node, .spare = 1};

    for (size_t p = 0; p < placement->job->part_count; p++) {
        const struct chance *chance = chance_of(placement, p, node);

        if (chance->start_at != placement->start || (may_use && !may_use(placement, p, node)))
            continue;
        allowed[p * node_count(placement) + node] = true;
        pile.wanted_by++;
        pile.last_resort |= chance->preempts;
    }
    pile.last_resort |= timetable_node_is_down(placement->timetable, node);
    if (pile.wanted_by)
        flow->piles[flow->pile_count++] = pile;
}

static void keep_matching(struct placement_search *placement, const struct flow *flow)
{
    for (size_t node = 0; node < node_count(placement); node++) {
        placement->part_of_node[node] = PLACEMENT_UNUSED;
        for (size_t p = 0; p < flow->taker_count; p++)
            if (flow->takers[p].matched[node])
                placement->part_of_node[node] = (int)p;
    }
}

bool placement_match_within(struct placement_search *placement, placement_filter *may_use)
{
    size_t parts = placement->job->part_count, nodes = node_count(placement);
    struct flow flow = {.taker_count = parts, .steps_left = placement->steps_left};
    struct pool work = {0};
    bool *allowed = pool_array(&work, parts * nodes, sizeof *allowed);
    uint32_t *matched = pool_array(&work, parts * nodes, sizeof *matched);
    bool found = false;

    flow.piles = pool_array(&work, nodes, sizeof *flow.piles);
    if (allowed && matched && flow.piles) {
        for (size_t p = 0; p < parts; p++)
            flow.takers[p] = (struct taker){.missing = placement->job->parts[p].nodes,
                                            .allowed = allowed + p * nodes,
                                            .matched = matched + p * nodes};
        for (uint32_t node = 0; node < nodes; node++)
            add_pile(placement, node, may_use, allowed, &flow);
        found = flow_match(&flow);
    } else {
        *placement->steps_left = 0;
    }
    if (found)
        keep_matching(placement, &flow);
    pool_release(&work);
    return found;
}

/* Counts one look at every chance against the steps. Returns whether there were enough. */
static bool spend_steps(const struct placement_search *placement)
{
    size_t chances = placement->job->part_count * node_count(placement);

    *placement->steps_left -= (long)(chances * STEPS_FOR_CHANCE);
    return *placement->steps_left > 0;
}

enum placement_result placement_find(struct placement_search *placement)
{
    size_t parts = placement->job->part_count, nodes = node_count(placement);
    time_t *times;

    if (parts > FLOW_MAX_TAKERS || !spend_steps(placement))
        return PLACEMENT_UNKNOWN;
    times = pool_array(placement->pool, nodes, sizeof *times);
    placement->chances = pool_array(placement->pool, parts * nodes, sizeof *placement->chances);
    placement->part_of_node = pool_array(placement->pool, nodes, sizeof *placement->part_of_node);
    if (!times || !placement->chances || !placement->part_of_node)
        return PLACEMENT_UNKNOWN;
    for (size_t p = 0; p < parts; p++)
        find_chances(placement, p);

    placement->start = MAX(placement->timetable->now, placement->job->not_before);
    while (placement->start != TIME_NEVER) {
        time_t bound;

        if (!spend_steps(placement))
            return PLACEMENT_UNKNOWN;
        update_chances(placement);
        bound = lower_bound(placement, times);
        if (bound > placement->start)
            placement->start = bound;
        else if (placement_match_within(placement, NULL))
            return PLACEMENT_FOUND;
        else
            placement->start = next_chance(placement);
    }
    return *placement->steps_left > 0 ? PLACEMENT_NONE : PLACEMENT_UNKNOWN;
}
