/* gpus.h: which GPUs a job has on each of its nodes. Only the controller knows them all. */
#ifndef NODESPEC_GPUS_H
#define NODESPEC_GPUS_H

#include "lib/slurm/layout.h"
#include "lib/util/builder.h"

/* Asks the controller. Call it before the step drops its privileges; gpus_list() reports a failure.
 */
void gpus_fetch(uint32_t job);
/* Adds a line such as "f1-gpu0" for each GPU that the job asked for, in node file order. */
int gpus_list(struct pool *pool, const struct layout *layout, struct builder *lines,
              struct errmsg *err);

#endif
