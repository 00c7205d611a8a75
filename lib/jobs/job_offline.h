/* job_offline.h: which of the nodes that would suit a waiting job are offline or down. */
#ifndef NODESPEC_JOB_OFFLINE_H
#define NODESPEC_JOB_OFFLINE_H

#include "lib/jobs/job.h"

struct offline_nodes {
    const char *hosts; /* a host list; NULL if there are none, or it cannot be told */
    bool needed;       /* the job could not start without them, even on an idle cluster */
};

/* The result lasts as long as the job. */
struct offline_nodes job_offline_nodes(const struct job *job, const struct inventory *inventory);

#endif
