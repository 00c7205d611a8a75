/* job_hosts.h: the nodes of a job that has started, and its slots on each. */
#ifndef NODESPEC_JOB_HOSTS_H
#define NODESPEC_JOB_HOSTS_H

#include "lib/jobs/job.h"
#include "lib/util/builder.h"

struct job_host {
    const char *name;
    uint32_t slots;
    const char *cores; /* Slurm's numbers for those slots, such as 0-1,4; NULL if it has none */
};

struct job_hosts {
    struct job_host *item;
    size_t count;
};

/* In node file order. Needs a table loaded with hosts. The result lasts as long as the job. */
int job_hosts(const struct job *job, struct job_hosts *hosts, struct errmsg *err);
/* Adds the numbers of the slots to text, counting from first where Slurm has none. */
void job_host_slots(const struct job_host *host, uint32_t first, struct builder *text);
/* Such as m1/0-1+c1/2; empty for a job with no nodes. On failure returns NULL and fills err. */
const char *job_exec_host(const struct job *job, struct errmsg *err);

#endif
