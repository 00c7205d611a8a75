/* licences.h: Moab's gres= and software= as Slurm licences. */
#ifndef NODESPEC_LICENCES_H
#define NODESPEC_LICENCES_H

#include "lib/request/resources.h"

/* All that a job asks, in Slurm's form; *slurm is empty if that is no licence. A count of gpu or
 * gpus goes to *gpus. */
int licences_of(struct pool *pool, const struct resources *set, const char **slurm, uint32_t *gpus,
                struct errmsg *err);

#endif
