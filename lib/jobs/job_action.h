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
    bool whole_arrays;    /* plan takes those; otherwise it gets their batches in turn */
    struct array indexes; /* {0} for all elements */
};

/* Works out the whole change, in the pool, and sends nothing. Elements in the wrong state are
 * passed over, unless all are. */
int job_action_plan(const struct job_action *action, struct job_reader *reader,
                    const struct slurm_job *source, struct pool *pool, struct job_change *change,
                    struct errmsg *err);
/* Works it out, and then sends it. */
int job_action_apply(const struct job_action *action, struct job_reader *reader,
                     const struct slurm_job *source, struct errmsg *err);

#endif
