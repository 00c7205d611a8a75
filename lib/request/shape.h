/* shape.h: how the resources of one job combine into its shape. Knows nothing of any cluster. */
#ifndef NODESPEC_SHAPE_H
#define NODESPEC_SHAPE_H

#include "lib/request/nodespec.h"
#include "lib/request/parts.h"
#include "lib/request/resources.h"
#include "lib/request/select.h"

/* The shape that a whole set of resources asks for: one slot if it names none. Features, host,
 * GPUs and memory are worked into the parts. */
int shape_from_resources(struct pool *pool, const struct resources *set, struct shape *shape,
                         struct errmsg *err);
/* Asks properties, which may be NULL, of every part. */
int shape_require(struct pool *pool, struct shape *shape, const char *properties,
                  struct errmsg *err);
/* Turns the shape of procs=N into nodes of per_node slots, and one more node for the rest. */
int shape_spread(struct pool *pool, struct shape *shape, uint32_t per_node, struct errmsg *err);
/* The nodes that the job counts as having before it is placed (Torque's nodect): parts that name
 * one host count apart, and procs=N counts 0. */
uint64_t shape_node_count(const struct shape *shape);

#endif
