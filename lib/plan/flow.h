/* flow.h: gives each of several takers its number of distinct nodes. Nodes that are alike to all
 * takers form a pile, so the cost follows piles, not nodes. The planner and the tending of waiting
 * jobs share it. */
#ifndef NODESPEC_FLOW_H
#define NODESPEC_FLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FLOW_MAX_TAKERS = 128, FLOW_NOBODY = -1 };

struct pile {
    uint32_t id;        /* the index into each taker's arrays */
    uint32_t wanted_by; /* takers; the least wanted piles are used first */
    uint32_t spare;     /* nodes not yet matched */
    bool last_resort;   /* used only if the other piles will not do */
    int reached_from;   /* the taker, in the last search */
};

struct taker {
    uint32_t missing;    /* nodes that it still wants */
    const bool *allowed; /* for each pile: it may take from there */
    uint32_t *matched;   /* for each pile: how many it has; starts as 0 */
};

struct flow {
    struct taker takers[FLOW_MAX_TAKERS];
    size_t taker_count;
    struct pile *piles;
    size_t pile_count;
    long *steps_left; /* the work is bounded: at 0 the search gives up */

    /* The last search: the takers that it reached, and the pile in which each could give way. */
    int queue[FLOW_MAX_TAKERS];
    size_t queued;
    struct pile *yields[FLOW_MAX_TAKERS];
};

/* Returns whether every taker has all its nodes. It sorts the piles. After a failure with steps
 * left, the takers in the queue want more nodes than all the piles that were reached hold. */
bool flow_match(struct flow *flow);

#endif
