/* plain_sbatch.h: jobs that come through sbatch itself, with #PBS lines or --nodespec. */
#ifndef NODESPEC_PLAIN_SBATCH_H
#define NODESPEC_PLAIN_SBATCH_H

#include "lib/request/request.h"
#include "lib/slurm/compat.h"
#include "lib/util/words.h"

/* sbatch reads #PBS lines too, and gets many wrong. This reads them again, and undoes in the job
 * what the plan will not overwrite. Returns 1 with the request, 0 for a job that is native after
 * all and is untouched, or -1. */
int plain_sbatch_read(job_desc_msg_t *job, struct pool *pool, struct request *request,
                      struct words *notices, struct errmsg *err);

#endif
