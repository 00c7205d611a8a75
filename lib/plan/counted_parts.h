/* counted_parts.h: the parts that one Slurm job with counted features stands for. */
#ifndef NODESPEC_COUNTED_PARTS_H
#define NODESPEC_COUNTED_PARTS_H

#include "lib/plan/component.h"
#include "lib/plan/placement.h"

/* One part is left for the nodes that no count covers. */
enum { COUNTED_PARTS_MAX_COUNTS = PLAN_MAX_COMPONENTS - 1 };

struct counted_job {
    const char *counts;       /* its features, as the planner wrote them */
    const struct span *order; /* of its node file, which has the names of its named hosts */
    size_t order_count;
};

/* parts has room for PLAN_MAX_COMPONENTS. parts[0] has the whole job, and becomes the first of
 * several. Returns how many, or 0 if they cannot be told. */
size_t counted_parts_split(struct pool *pool, const struct inventory *inventory,
                           const struct counted_job *job, struct waiting_part *parts);

#endif
