/* licences.h: Moab's gres= and software= as Slurm licences. */
#ifndef NODESPEC_LICENCES_H
#define NODESPEC_LICENCES_H

#include "lib/request/resources.h"
#include "lib/util/builder.h"

/* Reads text such as "matlab:2%comsol", in which '+' or '@' may stand for ':'. Adds each licence to
 * list in Slurm's form. The names gpu and gpus are no licences: their count goes to *gpus. */
int licences_parse(struct pool *pool, const char *text, struct builder *list, uint32_t *gpus,
                   struct errmsg *err);
/* The same for all that a job asks. *slurm is empty if that is no licence. */
int licences_of(struct pool *pool, const struct resources *set, const char **slurm, uint32_t *gpus,
                struct errmsg *err);

#endif
