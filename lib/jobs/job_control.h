/* job_control.h: deleting, holding, signalling and updating jobs.
 * Each call takes a job, an element or a batch of elements (jobs.h); job_delete() a whole array
 * too. */
#ifndef NODESPEC_JOB_CONTROL_H
#define NODESPEC_JOB_CONTROL_H

#include "lib/jobs/job_view.h"

/* Signals that are no signal's number. */
enum { SIGNAL_SUSPEND = -1, SIGNAL_RESUME = -2 };

int job_delete(const struct job_view *view, struct errmsg *err);
/* holds is HOLD_USER, HOLD_SYSTEM or both. */
int job_hold(const struct job_view *view, unsigned holds, struct errmsg *err);
int job_release(const struct job_view *view, unsigned holds, struct errmsg *err);
int job_signal(const struct job_view *view, int signal, struct errmsg *err);
int job_rerun(const struct job_view *view, struct errmsg *err);

/* Only fills in a change for job_update(). */
void job_set_walltime(job_desc_msg_t *change, struct job_notes *notes, uint64_t seconds);

/* Sends change, which slurm_init_job_desc_msg() made, and the notes if they are not the job's. */
int job_update(const struct job_view *view, job_desc_msg_t change, const struct job_notes *notes,
               struct errmsg *err);
int job_update_component(const struct job_view *view, size_t component, job_desc_msg_t change,
                         struct errmsg *err);

/* These fail with the reason why not. */
int job_require_waiting(const struct job_view *view, struct errmsg *err);
int job_require_unfinished(const struct job_view *view, struct errmsg *err);
int job_require_operator(const struct job_view *view, const char *deed, struct errmsg *err);

#endif
