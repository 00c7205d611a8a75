/* native.h: a worker profile for a Slurm job that asks for nothing else of ours. */
#ifndef NODESPEC_NATIVE_H
#define NODESPEC_NATIVE_H

#include "lib/plan/inventory.h"
#include "lib/slurm/compat.h"

/* Attaches a record with the profile, which is JSON. If the user asked for it, the workers are also
 * spread evenly and checked against the partition. A queue's default changes no shape and refuses
 * no job. */
int native_attach_workers(job_desc_msg_t *job, const char *workers, bool asked, const char *server,
                          const struct inventory *inventory, const struct partition *partition,
                          struct pool *pool, struct errmsg *err);

#endif
