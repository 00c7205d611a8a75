/* job_verdict.h: a command's side of a change that only the controller may make: it leaves the
 * change in the job's notes, and waits for the verdict in the job's record. */
#ifndef NODESPEC_JOB_VERDICT_H
#define NODESPEC_JOB_VERDICT_H

#include "lib/jobs/job_change.h"

enum { VERDICT_WAIT_SECONDS = 30 };

/* Adds the request to change, along with these notes. It gives wish an id of its own. */
int job_change_ask(struct job_change *change, const struct job *job, struct change wish,
                   struct job_notes notes, struct errmsg *err);

/* Waits for the verdict on all that was asked for a job or its elements. What has none in time is
 * withdrawn. */
int job_await_verdict(struct job_reader *reader, uint32_t number, struct job_ticket ticket,
                      struct errmsg *err);

#endif
