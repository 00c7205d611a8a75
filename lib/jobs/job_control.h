/* job_control.h: deleting, signalling and rerunning jobs. */
#ifndef NODESPEC_JOB_CONTROL_H
#define NODESPEC_JOB_CONTROL_H

#include "lib/jobs/job_action.h"

/* Signals that are no signal's number. */
enum { SIGNAL_SUSPEND = -1, SIGNAL_RESUME = -2 };

struct job_action job_action_delete(void);
struct job_action job_action_signal(const int *signal); /* borrows it */
struct job_action job_action_rerun(void);

/* These fail with the reason why not. */
int job_require_waiting(const struct job *job, struct errmsg *err);
int job_require_unfinished(const struct job *job, struct errmsg *err);

#endif
