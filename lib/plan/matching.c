/* matching.c: a flow from groups to classes of nodes, so its cost follows classes, not nodes. */
#include "lib/plan/planner.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { NOBODY = -1 };

struct pile {
    uint32_t class;
    uint32_t wanted_by; /* groups */
    uint32_t spare;     /* nodes not yet matched */
    bool down;
    int reached_from; /* the group, in the current search */
};

struct flow {
    struct planner *planner;
    struct pile
        *piles; /* the classes that some group may take: those up, then the least wanted, first */
    size_t pile_count, up_count;
    uint32_t missing[PLAN_MAX_COMPONENTS];
    /* The current search: the groups that it reached, and the pile in which each could give way. */
    int queue[PLAN_MAX_COMPONENTS];
    size_t queued;
    struct pile *yields[PLAN_MAX_COMPONENTS];
};

static int compare_piles(const void *left, const void *right)
{
    const struct pile *a = left, *b = right;

    if (a->down != b->down)
        return a->down - b->down;
    return a->wanted_by != b->wanted_by ? (int)a->wanted_by - (int)b->wanted_by
                                        : (int)a->class - (int)b->class;
}

static int find_candidates(struct flow *flow)
{
    struct planner *planner = flow->planner;
    size_t classes = planner->inventory->class_count, groups = planner->group_count;
    bool *flags = pool_array(planner->pool, 2 * groups, classes);
    uint32_t *matched = pool_array(planner->pool, groups * classes, sizeof *matched);

    flow->piles = pool_array(planner->pool, classes, sizeof *flow->piles);
    if (!flags || !matched || !flow->piles)
        return errmsg_nomem(planner->err);
    for (size_t g = 0; g < groups; g++) {
        struct group *group = &planner->groups[g];

        group->allowed = flags + 2 * g * classes;
        group->banned = group->allowed + classes;
        group->matched = matched + g * classes;
        flow->missing[g] = group->need.host ? 0 : group->need.part.count;
    }
    for (uint32_t c = 0; c < classes; c++) {
        const struct node_class *class = &planner->inventory->classes[c];
        struct pile pile = {.class = c,
                            .spare = class->size - planner->named[c],
                            .down = fit_is_down(planner, class)};

        for (size_t g = 0; g < groups; g++) {
            planner->groups[g].allowed[c] =
                flow->missing[g] && fit_pieces(planner, &planner->groups[g].need, class, 1);
            pile.wanted_by += planner->groups[g].allowed[c];
        }
        if (pile.wanted_by) {
            flow->piles[flow->pile_count++] = pile;
            flow->up_count += !pile.down;
        }
    }
    qsort(flow->piles, flow->pile_count, sizeof *flow->piles, compare_piles);
    return 0;
}

/* Gives start nodes by a chain of groups that each move on, the last one into pile. */
static void shift(struct flow *flow, int start, struct pile *pile)
{
    struct group *groups = flow->planner->groups;
    uint32_t count = MIN(pile->spare, flow->missing[start]);

    for (int g = pile->reached_from; g != start; g = flow->yields[g]->reached_from)
        count = MIN(count, groups[g].matched[flow->yields[g]->class]);
    pile->spare -= count;
    flow->missing[start] -= count;
    for (int g = pile->reached_from;; g = pile->reached_from) {
        groups[g].matched[pile->class] += count;
        if (g == start)
            break;
        pile = flow->yields[g];
        groups[g].matched[pile->class] -= count;
    }
}

static void queue_holders(struct flow *flow, int start, struct pile *pile)
{
    flow->planner->steps_left -= (long)flow->planner->group_count;
    for (int g = 0; g < (int)flow->planner->group_count; g++) {
        if (g != start && !flow->yields[g] && flow->planner->groups[g].matched[pile->class]) {
            flow->yields[g] = pile;
            flow->queue[flow->queued++] = g;
        }
    }
}

/* Searches the first piles, breadth first, for a way to give start more nodes. */
static bool augment(struct flow *flow, int start, size_t piles)
{
    for (size_t p = 0; p < flow->pile_count; p++)
        flow->piles[p].reached_from = NOBODY;
    memset(flow->yields, 0, sizeof flow->yields);
    flow->queue[0] = start;
    flow->queued = 1;
    for (size_t next = 0; next < flow->queued; next++) {
        int g = flow->queue[next];

        flow->planner->steps_left -= (long)flow->pile_count;
        for (struct pile *pile = flow->piles; pile < flow->piles + piles; pile++) {
            if (pile->reached_from != NOBODY || !flow->planner->groups[g].allowed[pile->class])
                continue;
            pile->reached_from = g;
            if (pile->spare) {
                shift(flow, start, pile);
                return true;
            }
            queue_holders(flow, start, pile);
        }
    }
    return false;
}

/* Returns whether the group has all its nodes. */
static bool satisfy(struct flow *flow, int g, size_t piles)
{
    for (struct pile *pile = flow->piles; flow->missing[g] && pile < flow->piles + piles; pile++) {
        pile->reached_from = g;
        if (flow->planner->groups[g].allowed[pile->class])
            shift(flow, g, pile);
    }
    while (flow->missing[g] && flow->planner->steps_left > 0 && augment(flow, g, piles))
        ;
    return !flow->missing[g];
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* The groups that a failed search reached want more nodes than all that any of them can use. */
static int explain(struct flow *flow)
{
    enum { MOST_NAMED = 6 };
    struct planner *planner = flow->planner;
    struct builder list = {0};
    uint64_t wanted = 0, found = 0;
    const char *parts;

    for (size_t p = 0; p < flow->pile_count; p++)
        if (flow->piles[p].reached_from != NOBODY)
            found += planner->inventory->classes[flow->piles[p].class].size -
                     planner->named[flow->piles[p].class];
    if (flow->queued == 1 && (!found || !planner->groups[flow->queue[0]].need.merged))
        return fit_explain(planner, &planner->groups[flow->queue[0]].need, found);
    qsort(flow->queue, flow->queued, sizeof *flow->queue, compare_ints);
    for (size_t i = 0; i < flow->queued; i++) {
        const struct part *part = &planner->groups[flow->queue[i]].need.part;

        wanted += part->count;
        if (i < MOST_NAMED)
            builder_printf(&list, "%s%.120s",
                           i == 0                  ? ""
                           : i + 1 == flow->queued ? " and "
                                                   : ", ",
                           part->text);
        else if (i == MOST_NAMED)
            builder_printf(&list, " and %zu more", flow->queued - i);
    }
    parts = builder_finish(&list, planner->pool);
    if (!parts)
        return errmsg_nomem(planner->err);
    return errmsg_set(planner->err, STATUS_EXCEEDS,
                      "%s: %s compete for the same nodes: they need %" PRIu64 ", but only %" PRIu64
                      " match in partition %s; ask for fewer nodes, as parts never share one",
                      planner->subject, parts, wanted, found, planner->place);
}

int matching_prove(struct planner *planner)
{
    struct flow flow = {.planner = planner};

    planner->steps_left -= (long)(planner->group_count * planner->inventory->class_count);
    if (planner->steps_left > 0 && find_candidates(&flow) < 0)
        return -1;
    /* No chain takes a node out of use, so a node that is down is matched only if it must be. */
    for (int g = 0; g < (int)planner->group_count; g++)
        satisfy(&flow, g, flow.up_count);
    for (int g = 0; g < (int)planner->group_count; g++)
        if (!satisfy(&flow, g, flow.pile_count) && planner->steps_left > 0)
            return explain(&flow);
    if (planner->steps_left <= 0)
        return errmsg_set(
            planner->err, STATUS_EXCEEDS,
            "%s: too many kinds of part to place among %zu kinds of node; use fewer parts",
            planner->subject, planner->inventory->class_count);
    return 0;
}
