/* listing.h: goes through the jobs that qstat's operands name. */
#ifndef NODESPEC_LISTING_H
#define NODESPEC_LISTING_H

#include "lib/jobs/filter.h"

/* What a listing does with finished jobs. */
enum finished_jobs {
    FINISHED_SHOWN,    /* those that the controller still has */
    FINISHED_IF_NAMED, /* the same, but only by their ids */
    FINISHED_REFUSED,  /* naming one is an error */
    FINISHED_HISTORY,  /* also those that only the database has */
};

struct listing {
    struct filter filter;
    bool elements;    /* an array shows as its elements */
    bool with_arrays; /* and first as itself */
    bool only_arrays; /* other jobs are left out */
    bool hosts;       /* show needs job_hosts() */
    bool details;     /* a job that is named gets job_details_add() */
    enum finished_jobs finished;
    void (*show)(const struct job *job);
};

/* An operand is a job, a queue, or @server for all jobs, which is also what no operand means.
 * Goes on past a failure, reporting it. Returns the last failure's status, or 0. */
int listing_run(const struct listing *listing, char *const *operands, size_t count);
/* The same for one operand that is a queue or @server, even if it starts with a digit. */
int listing_of_queue(const struct listing *listing, const char *destination);

#endif
