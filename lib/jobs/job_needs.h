/* job_needs.h: a job's Resource_List. For a native job it is worked out from what Slurm holds. */
#ifndef NODESPEC_JOB_NEEDS_H
#define NODESPEC_JOB_NEEDS_H

#include "lib/jobs/job.h"

struct job_needs {
    struct resources resources;
    uint64_t nodes, slots; /* 0 where the request leaves them open */
};

/* The result lasts as long as the job. */
int job_needs(const struct job *job, struct job_needs *needs, struct errmsg *err);

#endif
