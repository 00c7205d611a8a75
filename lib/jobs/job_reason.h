/* job_reason.h: why a job waits, or how it ended, in plain words. */
#ifndef NODESPEC_JOB_REASON_H
#define NODESPEC_JOB_REASON_H

#include "lib/jobs/job.h"
#include "lib/util/builder.h"

/* Adds nothing if there is nothing to say. */
void job_reason(const struct job *job, struct builder *text);
/* What ended the job, if that was not its script; otherwise NULL. */
const char *job_cause_of_end(const struct job *job);

#endif
