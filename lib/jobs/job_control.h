/* job_control.h: deleting, signalling and rerunning jobs. */
#ifndef NODESPEC_JOB_CONTROL_H
#define NODESPEC_JOB_CONTROL_H

#include "lib/jobs/job_action.h"

/* Clients match these words. */
#define BAD_STATE "Request invalid for state of job: "

/* Signals that are no signal's number. */
enum { SIGNAL_SUSPEND = -1, SIGNAL_RESUME = -2 };

struct job_action job_action_delete(void);
struct job_action job_action_signal(const int *signal); /* borrows it */
struct job_action job_action_rerun(void);

/* These fail with the reason why not. */
int job_require_waiting(const struct job *job, struct errmsg *err);
int job_require_unfinished(const struct job *job, struct errmsg *err);

/* Only fills in an update for job_change_update(). */
void job_set_walltime(job_desc_msg_t *update, struct job_notes *notes, uint64_t seconds);

#endif
