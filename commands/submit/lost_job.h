/* lost_job.h: finds the job of an sbatch that got no reply. */
#ifndef NODESPEC_LOST_JOB_H
#define NODESPEC_LOST_JOB_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

struct lost_job {
    uint32_t number; /* 0 if the controller lists none */
    const char *server;
};

/* Slurm keeps the session from which a job came, and each sbatch of ours leads its own. since is by
 * the controller's clock. Returns false if the controller does not answer this either. */
bool lost_job_find(pid_t session, time_t since, struct lost_job *job);

#endif
