/* occupants.h: a short way to the jobs that run on some nodes. Slurm has no call for those, and to
 * load all jobs takes long where thousands wait. But it lists the running steps cheaply. */
#ifndef NODESPEC_OCCUPANTS_H
#define NODESPEC_OCCUPANTS_H

#include "lib/slurm/job_table.h"

/* Each takes a request of its own, which costs as much as a hundred jobs of a full listing. */
enum { MAX_OCCUPANTS = 16 };

struct occupants {
    uint32_t numbers[MAX_OCCUPANTS]; /* rising; of jobs, whole arrays or components */
    size_t count;
};

/* Finds the jobs that have a step on one of the wanted nodes, which are among all. A job can hold a
 * node with no step there, so the caller must check that these account for the nodes' busy CPUs.
 * Returns false if all jobs must be loaded: these are too many, or that check would prove nothing.
 */
bool occupants_find(const node_info_msg_t *all, const node_info_t *const *wanted, size_t count,
                    struct occupants *found);

#endif
