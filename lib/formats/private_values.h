/* private_values.h: the lists of files that a job stages. They can be long, and other users can
 * read a job's record, so they reach the node in variables of their own. */
#ifndef NODESPEC_PRIVATE_VALUES_H
#define NODESPEC_PRIVATE_VALUES_H

#include "lib/formats/environment.h"
#include "lib/request/request.h"

#define ENV_STAGEIN ENV_PREFIX "STAGEIN"
#define ENV_STAGEOUT ENV_PREFIX "STAGEOUT"

/* Adds NAME=value for each that is set. Returns -1 if memory runs out. */
int private_values_list(const struct attributes *attributes, struct pool *pool,
                        struct words *variables);
void private_values_clear(struct attributes *attributes);

#endif
