/* job_details.h: what the controller's list of jobs lacks, for a few jobs that were named: their
 * usage and arguments, and the jobs that it has forgotten. */
#ifndef NODESPEC_JOB_DETAILS_H
#define NODESPEC_JOB_DETAILS_H

#include "lib/jobs/history.h"

/* Starts as {.pool = ..., .ids = ..., .count = ...}. The database is asked for all those jobs at
 * once, when the first needs it. Whatever has failed to answer is not asked again. */
struct job_details {
    struct pool *pool;
    const struct jobid *ids;
    size_t count;
    bool has_history, nodes_failed;
    struct history history;
    struct errmsg database_failure;
};

/* Fills the job's usage and submit_arguments, as far as they can be had within a few seconds. */
void job_details_add(struct job_details *details, struct job *job);

/* Looks for one of the jobs in the database. Fails with STATUS_UNKNOWN_JOB if it is not there, or
 * there is no database; and with another status if that does not answer. */
int job_details_find(struct job_details *details, struct jobid id, struct past_job *found,
                     struct errmsg *err);
/* The same for a job that can be shown without it: this waits less, and just returns false. */
bool job_details_peek(struct job_details *details, struct jobid id, struct past_job *found);

#endif
