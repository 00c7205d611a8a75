/* job_controller.h: fills the job model from what Slurm's controller holds. */
#ifndef NODESPEC_JOB_CONTROLLER_H
#define NODESPEC_JOB_CONTROLLER_H

#include "lib/jobs/job.h"
#include "lib/slurm/job_table.h"

/* The job borrows from the table that source is in. */
int job_from_controller(struct job_reader *reader, const struct slurm_job *source,
                        struct pool *pool, struct job *job, struct errmsg *err);

/* For code that changes such a job: Slurm's record of its first component, or of its batch. */
const slurm_job_info_t *job_slurm_info(const struct job *job);

/* Why a job ended, given Slurm's state for it and its script's status. slurmdbd keeps the same. */
enum outcome job_outcome_of(uint32_t slurm_state, int wait_status);
/* The same, given the state of a further component: when one loses a node, the rest are cancelled.
 */
enum outcome job_outcome_with(enum outcome so_far, uint32_t slurm_state);

#endif
