/* preemption.h: which jobs a waiting one may end or suspend to get their nodes. Slurm decides that
 * by the partition or by the QOS, so jobs that share it have one standing. */
#ifndef NODESPEC_PREEMPTION_H
#define NODESPEC_PREEMPTION_H

#include "lib/plan/inventory.h"

enum { PREEMPTION_EXEMPT = 0 }; /* the standing of a job that nobody may preempt */

/* partition and qos may be NULL. */
uint32_t preemption_standing(const struct inventory *inventory, const struct partition *partition,
                             const char *qos);
/* For each standing, whether a job of this partition and QOS preempts it. NULL if it preempts none,
 * or if memory runs out. */
const bool *preemption_victims(struct pool *pool, const struct inventory *inventory,
                               const struct partition *partition, const char *qos);

#endif
