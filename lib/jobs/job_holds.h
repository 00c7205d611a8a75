/* job_holds.h: holding jobs and releasing them. */
#ifndef NODESPEC_JOB_HOLDS_H
#define NODESPEC_JOB_HOLDS_H

#include "lib/jobs/job_action.h"

/* The mark that qrun gives a job. Only an operator can set a site factor, so the controller takes
 * this one as leave to start. */
#define QRUN_SITE_FACTOR (NICE_OFFSET + 1000000007)

bool job_was_run_by_hand(const struct job *job);

/* Reads letters such as "us" into HOLD_USER, HOLD_SYSTEM or both. */
int job_holds_parse(const char *text, unsigned *holds, struct errmsg *err);

/* These borrow holds. */
struct job_action job_action_hold(const unsigned *holds);
struct job_action job_action_release(const unsigned *holds);

#endif
