/* job_limit.h: which limit of a QOS or an association keeps a job waiting. */
#ifndef NODESPEC_JOB_LIMIT_H
#define NODESPEC_JOB_LIMIT_H

#include "lib/jobs/job.h"
#include "lib/util/builder.h"

/* Slurm's name for the reason, such as QOSMaxJobsPerUserLimit; NULL if no such limit holds it. */
const char *job_limit_reason(const struct job *job);

/* Adds the setting behind such a reason and who has it, as in "MaxJobsPerUser=2 in QOS normal".
 * Adds nothing if the user may not see it. */
void job_limit_describe(const struct job *job, const char *reason,
                        const struct inventory *inventory, struct builder *text);

#endif
