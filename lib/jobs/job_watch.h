/* job_watch.h: judges the dependencies that Slurm lacks: on with before, and counts of an array's
 * elements. The controller holds such a job, and asks this in each round. */
#ifndef NODESPEC_JOB_WATCH_H
#define NODESPEC_JOB_WATCH_H

#include "lib/jobs/job_controller.h"
#include "lib/request/depend.h"

/* A job, ended or not, that names another with one of the before types. */
struct precursor {
    struct precursor *next;
    struct slurm_job job;
    uint32_t follower;
    enum depend_event event;
};

/* Finds them all. The list lives in the pool. */
int job_find_precursors(const struct job_table *jobs, struct pool *pool, struct precursor **first,
                        struct errmsg *err);

struct watch_view {
    const struct job_table *jobs;
    const struct precursor *precursors;
    time_t complete_until; /* the jobs show all that happened before this */
    time_t keep_before;    /* Slurm may soon forget what happened before this */
};

struct watch_result {
    enum { WATCH_OPEN, WATCH_MET, WATCH_LOST } state;
    const char *met; /* to be kept in the record in place of its own; NULL if that still serves */
    struct errmsg cause; /* of a loss */
};

/* record is the job's. The result lives in the job's pool. */
int job_watch(const struct watch_view *view, const struct job *job, const struct record *record,
              struct watch_result *result, struct errmsg *err);

#endif
