#include "lib/plan/flow.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int compare_piles(const void *left, const void *right)
{
    const struct pile *a = left, *b = right;

    if (a->last_resort != b->last_resort)
        return a->last_resort ? 1 : -1;
    if (a->wanted_by != b->wanted_by)
        return (int)a->wanted_by - (int)b->wanted_by;
    return (int)a->id - (int)b->id;
}

/* Gives start nodes by a chain of takers that each move on, the last one into pile. */
static void shift(struct flow *flow, int start, struct pile *pile)
{
    struct taker *takers = flow->takers;
    uint32_t count = MIN(pile->spare, takers[start].missing);

    for (int t = pile->reached_from; t != start; t = flow->yields[t]->reached_from)
        count = MIN(count, takers[t].matched[flow->yields[t]->id]);
    pile->spare -= count;
    takers[start].missing -= count;
    for (int t = pile->reached_from;; t = pile->reached_from) {
        takers[t].matched[pile->id] += count;
        if (t == start)
            break;
        pile = flow->yields[t];
        takers[t].matched[pile->id] -= count;
    }
}

static void queue_holders(struct flow *flow, int start, struct pile *pile)
{
    *flow->steps_left -= (long)flow->taker_count;
    for (int t = 0; t < (int)flow->taker_count; t++) {
        if (t != start && !flow->yields[t] && flow->takers[t].matched[pile->id]) {
            flow->yields[t] = pile;
            flow->queue[flow->queued++] = t;
        }
    }
}

/* Searches the first piles, breadth first, for a way to give start more nodes. */
static bool augment(struct flow *flow, int start, size_t piles)
{
    for (size_t p = 0; p < flow->pile_count; p++)
        flow->piles[p].reached_from = FLOW_NOBODY;
    memset(flow->yields, 0, sizeof flow->yields);
    flow->queue[0] = start;
    flow->queued = 1;
    for (size_t next = 0; next < flow->queued; next++) {
        int t = flow->queue[next];

        *flow->steps_left -= (long)flow->pile_count;
        for (struct pile *pile = flow->piles; pile < flow->piles + piles; pile++) {
            if (pile->reached_from != FLOW_NOBODY || !flow->takers[t].allowed[pile->id])
                continue;
            pile->reached_from = t;
            if (pile->spare) {
                shift(flow, start, pile);
                return true;
            }
            queue_holders(flow, start, pile);
        }
    }
    return false;
}

/* Returns whether the taker has all its nodes, from the first piles. */
static bool satisfy(struct flow *flow, int t, size_t piles)
{
    struct taker *taker = &flow->takers[t];

    for (struct pile *pile = flow->piles; taker->missing && pile < flow->piles + piles; pile++) {
        pile->reached_from = t;
        if (taker->allowed[pile->id])
            shift(flow, t, pile);
    }
    while (taker->missing && *flow->steps_left > 0) {
        if (!augment(flow, t, piles))
            break;
    }
    return !taker->missing;
}

bool flow_match(struct flow *flow)
{
    size_t preferred = 0;

    qsort(flow->piles, flow->pile_count, sizeof *flow->piles, compare_piles);
    while (preferred < flow->pile_count && !flow->piles[preferred].last_resort)
        preferred++;
    /* No chain takes a node out of use, so a last resort is matched only if it must be. */
    for (int t = 0; t < (int)flow->taker_count; t++)
        satisfy(flow, t, preferred);
    for (int t = 0; t < (int)flow->taker_count; t++)
        if (!satisfy(flow, t, flow->pile_count))
            return false;
    return true;
}
