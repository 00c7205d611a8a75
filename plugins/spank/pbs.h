/* pbs.h: what a task finds under Torque: its PBS variables and files. */
#ifndef NODESPEC_PBS_H
#define NODESPEC_PBS_H

#include "lib/slurm/compat.h"
#include "plugins/spank/task.h"

/* For every task of a job that is not native. On failure fills task->err. */
int pbs_prepare(struct task *task);

/* PBS_JOBID and PBS_JOBNAME. NULL if memory runs out. */
const char *pbs_job_id(struct pool *pool, const slurm_job_info_t *job, const struct record *record);
const char *pbs_job_name(struct pool *pool, const slurm_job_info_t *job,
                         const struct record *record);

#endif
