/* steps.h: what the steps of a job have used. */
#ifndef NODESPEC_STEPS_H
#define NODESPEC_STEPS_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

#include <stdint.h>
#include <time.h>

/* Summed over the step's tasks. Memory is in bytes, and each task's is its peak. */
struct step_usage {
    time_t from, to;
    uint64_t cpu_milliseconds, memory, virtual_memory;
};

struct steps {
    struct step_usage *item;
    size_t count;
};

/* Whether the nodes measure usage at all. */
bool steps_are_measured(void);

/* Asks the nodes about the running steps of these Slurm jobs. They answer only the owner and root.
 */
int steps_from_nodes(struct pool *pool, const uint32_t *numbers, size_t count, int seconds,
                     struct steps *steps, struct errmsg *err);
/* Reads what sstat printed for that, changing it. Passes over the steps of other jobs. */
int steps_parse(struct pool *pool, char *text, const uint32_t *numbers, size_t count,
                struct steps *steps, struct errmsg *err);

/* The CPU time of all, and the most memory that they can have held at one time. */
int steps_sum(struct pool *pool, struct steps steps, struct step_usage *sum, struct errmsg *err);

#endif
