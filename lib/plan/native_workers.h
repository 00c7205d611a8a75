/* native_workers.h: whether the workers of a native Slurm job fit a partition, and how they are
 * spread. */
#ifndef NODESPEC_NATIVE_WORKERS_H
#define NODESPEC_NATIVE_WORKERS_H

#include "lib/plan/plan.h"

/* Checks sbatch's numbers, where a task is a worker. If the workers divide evenly among a fixed
 * number of nodes, sets tasks_per_node. A refusal shows the arithmetic. */
int workers_fit(struct geometry *geometry, const struct inventory *inventory,
                const struct partition *partition, struct errmsg *err);

#endif
