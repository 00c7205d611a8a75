/* history.h: slurmdbd's rows, grouped into jobs as Torque counts them, and the model of each. */
#ifndef NODESPEC_HISTORY_H
#define NODESPEC_HISTORY_H

#include "lib/jobs/database.h"
#include "lib/jobs/job.h"

struct history {
    struct database_rows rows; /* by job, index, component and run */
};

/* One job, one whole array, or one element. It borrows from its history. */
struct past_job {
    struct jobid id;
    const struct database_row *rows;
    size_t count;
};

/* Takes over rows that are in any order. */
struct history history_of(struct database_rows rows);

/* Gives the jobs in order of their ids, an array as one. *position starts as 0. */
bool history_next(const struct history *history, size_t *position, struct past_job *job);
/* A bare number finds a whole array too. */
bool history_find(const struct history *history, struct jobid id, struct past_job *job);

/* Gives an array's elements: first those that have rows of their own. The walk starts as {0}. */
struct past_walk {
    size_t row;
    uint32_t index;
};

bool past_next_element(const struct past_job *array, struct past_walk *walk,
                       struct past_job *element);

/* The runs of the first component, or of an array's first element, from first to last. */
struct database_rows past_runs(const struct past_job *job);
const char *past_cause_of_rerun(const struct database_row *run);
/* The steps that have ended, in the last run of all its components. */
int past_steps(const struct past_job *job, struct pool *pool, struct steps *steps,
               struct errmsg *err);

/* slurmdbd keeps no holds, paths of output or mail, and so job->from_database is set. A job that is
 * being requeued looks deleted here, so ask the controller first. */
int job_from_database(struct job_reader *reader, const struct past_job *source, struct pool *pool,
                      struct job *job, struct errmsg *err);

#endif
