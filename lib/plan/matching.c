/* matching.c: proves that the groups can have distinct nodes. Its piles are the inventory's
 * classes, so its cost follows classes, not nodes. */
#include "lib/plan/flow.h"
#include "lib/plan/planner.h"

#include <inttypes.h>
#include <stdlib.h>

static int add_groups(struct planner *planner, struct flow *flow)
{
    size_t classes = planner->inventory->class_count, groups = planner->group_count;
    bool *flags = pool_array(planner->pool, 2 * groups, classes);
    uint32_t *matched = pool_array(planner->pool, groups * classes, sizeof *matched);

    if (!flags || !matched)
        return errmsg_nomem(planner->err);
    for (size_t g = 0; g < groups; g++) {
        struct group *group = &planner->groups[g];

        group->allowed = flags + 2 * g * classes;
        group->banned = group->allowed + classes;
        group->matched = matched + g * classes;
        flow->takers[g] = (struct taker){
            .missing = group->need.host ? 0 : group->need.part.count,
            .allowed = group->allowed,
            .matched = group->matched,
        };
    }
    flow->taker_count = groups;
    return 0;
}

static int add_piles(struct planner *planner, struct flow *flow)
{
    flow->piles = pool_array(planner->pool, planner->inventory->class_count, sizeof *flow->piles);
    if (!flow->piles)
        return errmsg_nomem(planner->err);
    for (uint32_t c = 0; c < planner->inventory->class_count; c++) {
        const struct node_class *class = &planner->inventory->classes[c];
        struct pile pile = {.id = c,
                            .spare = class->size - planner->named[c],
                            .last_resort = fit_is_down(planner, class)};

        for (size_t g = 0; g < planner->group_count; g++) {
            struct group *group = &planner->groups[g];

            group->allowed[c] =
                flow->takers[g].missing && fit_pieces(planner, &group->need, class, 1);
            pile.wanted_by += group->allowed[c];
        }
        if (pile.wanted_by)
            flow->piles[flow->pile_count++] = pile;
    }
    return 0;
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* The groups that a failed search reached want more nodes than all that any of them can use. */
static int explain(struct planner *planner, struct flow *flow)
{
    enum { MOST_NAMED = 6 };
    struct builder list = {0};
    uint64_t wanted = 0, found = 0;
    const char *parts;

    for (size_t p = 0; p < flow->pile_count; p++)
        if (flow->piles[p].reached_from != FLOW_NOBODY)
            found += planner->inventory->classes[flow->piles[p].id].size -
                     planner->named[flow->piles[p].id];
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
    struct flow flow = {.steps_left = &planner->steps_left};

    planner->steps_left -= (long)(planner->group_count * planner->inventory->class_count);
    if (planner->steps_left > 0) {
        if (add_groups(planner, &flow) < 0 || add_piles(planner, &flow) < 0)
            return -1;
        if (!flow_match(&flow) && planner->steps_left > 0)
            return explain(planner, &flow);
    }
    if (planner->steps_left <= 0)
        return errmsg_set(
            planner->err, STATUS_EXCEEDS,
            "%s: too many kinds of part to place among %zu kinds of node; use fewer parts",
            planner->subject, planner->inventory->class_count);
    return 0;
}
