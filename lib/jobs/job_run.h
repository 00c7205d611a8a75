/* job_run.h: starting a job by hand. Slurm has no call for that, so the job is put first in line.
 */
#ifndef NODESPEC_JOB_RUN_H
#define NODESPEC_JOB_RUN_H

#include "lib/jobs/job_action.h"
#include "lib/policy/policy.h"

/* For operators. It lifts the job's holds, dependencies and start time. Borrows the policy. */
struct job_action job_action_run(const struct policy *policy);
/* Changes nothing, and fails if that would. */
struct job_action job_action_may_run(const struct policy *policy);

#endif
