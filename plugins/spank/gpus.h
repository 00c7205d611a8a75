/* gpus.h: which GPUs a job has on each of its nodes.  */
#ifndef NODESPEC_GPUS_H
#define NODESPEC_GPUS_H

#include "lib/slurm/layout.h"
#include "lib/util/builder.h"

/* Adds a line such as "f1-gpu0" for each GPU that the job asked for, in node file order. */
int gpus_list(struct pool *pool, const struct layout *layout, struct builder *lines,
              struct errmsg *err);

#endif
