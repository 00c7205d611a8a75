/* job_action.h: doing one thing to a job, or to the chosen elements of an array. */
#ifndef NODESPEC_JOB_ACTION_H
#define NODESPEC_JOB_ACTION_H

#include "lib/jobs/job_change.h"
#include "lib/request/array.h"

struct job_action {
    /* Adds what it takes for one job to the change, or fails with the reason why not. */
    int (*plan)(const struct job *job, const void *arguments, struct job_change *change,
                struct errmsg *err);
    const void *arguments;
    bool whole_arrays;             /* plan takes those; otherwise it gets their batches in turn */
    struct array indexes;          /* {0} for all elements */
    const struct job_action *then; /* follows once this one has succeeded; may be NULL */
};

/* Works out the whole change, in the pool, and sends nothing. Elements in the wrong state are
 * passed over, unless all are. */
int job_action_plan(const struct job_action *action, struct job_reader *reader,
                    const struct slurm_job *source, struct pool *pool, struct job_change *change,
                    struct errmsg *err);
/* Works it out, sends it, and does the rest of job_action_finish(). */
int job_action_apply(const struct job_action *action, struct job_reader *reader,
                     const struct slurm_job *source, struct errmsg *err);

/* The two halves of job_action_apply(). The second waits for any verdict that the first has asked
 * the controller for, so many jobs are judged in one of its rounds if all first halves come first.
 */
int job_action_begin(const struct job_action *action, struct job_reader *reader,
                     const struct slurm_job *source, struct job_ticket *ticket, struct errmsg *err);
int job_action_finish(const struct job_action *action, struct job_reader *reader, struct jobid id,
                      struct job_ticket ticket, struct errmsg *err);

#endif
