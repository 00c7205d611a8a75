/* plain_sbatch.h: jobs that come through sbatch itself, or slurmrestd, with #PBS lines or
 * --nodespec. */
#ifndef NODESPEC_PLAIN_SBATCH_H
#define NODESPEC_PLAIN_SBATCH_H

#include "lib/request/request.h"
#include "lib/slurm/compat.h"
#include "lib/util/words.h"

/* Whether the job has #PBS lines that count. If it has some that do not, that is added to message.
 */
bool plain_sbatch_wants(const job_desc_msg_t *job, char **message);

/* Reads the #PBS lines, and sets in the job what the plan will not. On a host without our SPANK
 * plugin sbatch has read them too, and got many wrong, which this undoes. Returns 1 with the
 * request, 0 for a job that is native after all and is untouched, or -1. */
int plain_sbatch_read(job_desc_msg_t *job, struct pool *pool, struct request *request,
                      struct words *notices, struct errmsg *err);

#endif
