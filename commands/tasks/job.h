/* job.h: the job that a command runs in, from the variables that the SPANK plugin has set. */
#ifndef NODESPEC_WORKERS_JOB_H
#define NODESPEC_WORKERS_JOB_H

#include "lib/tasks/job_workers.h"

/* On failure, as outside our jobs, these fill err. Their results live in command_pool. */
int job_layout(struct layout *layout, struct errmsg *err);
int job_workers(struct layout *layout, struct job_workers *workers, struct errmsg *err);

/* The position of a host in the layout, or -1. A domain on either name does not count, unless it
 * tells two nodes apart. */
long job_find_host(const struct layout *layout, const char *host);

/* The number in a variable, or 0. */
uint64_t job_number(const char *name);
void job_setenv(const char *name, const char *value);
/* Gives this process a worker's variables, but for those that the user has set. */
void job_become(const struct job_workers *workers, const struct worker *worker);

/* Slurm signals every process of a step, and kills what is left when the step's task ends. So a
 * task that only waits for children must outlast the signals that they may handle. */
void job_outlast_signals(void);

#endif
