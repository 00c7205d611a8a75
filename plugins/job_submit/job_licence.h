/* job_licence.h: Slurm's limits on jobs count each component as one. Where a cluster has the
 * licence "job", a job's first component takes one, so that a limit on that licence counts whole
 * jobs. */
#ifndef NODESPEC_JOB_LICENCE_H
#define NODESPEC_JOB_LICENCE_H

#include "lib/slurm/compat.h"

/* Does nothing on a cluster without the licence, or to a job that has it. */
void job_licence_take(job_desc_msg_t *job);
/* Whether an update of a job would leave it without the licence that the cluster has. */
bool job_licence_is_dropped(const job_desc_msg_t *change);

#endif
