/* native.h: a Slurm job that asks for nothing of ours, or only for a worker profile. */
#ifndef NODESPEC_NATIVE_H
#define NODESPEC_NATIVE_H

#include "lib/slurm/compat.h"
#include "lib/util/errmsg.h"

enum native_outcome { NATIVE_ACCEPTED, NATIVE_ASK_AGAIN, NATIVE_REFUSED };

/* Gives the job what it or the policy opts in to: a worker profile, and the licence that counts
 * jobs. Only a job that names a profile can be refused, which fills err. */
enum native_outcome native_submit(job_desc_msg_t *job, struct errmsg *err);
/* Whether the policy lets a user make this change to any job. */
bool native_may_change(const job_desc_msg_t *change);

#endif
