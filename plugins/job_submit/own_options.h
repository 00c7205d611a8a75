/* own_options.h: what a job's submitter gave in Slurm's own terms, which wins over #PBS lines. */
#ifndef NODESPEC_OWN_OPTIONS_H
#define NODESPEC_OWN_OPTIONS_H

#include "lib/options/sbatch_options.h"
#include "lib/slurm/compat.h"

/* For a job from sbatch: its #SBATCH lines, variables and command line. The job's fields will not
 * do, as sbatch may have mixed its own reading of #PBS lines into them. */
int own_options_of_sbatch(const job_desc_msg_t *job, struct pool *pool, struct sbatch_options *own,
                          struct errmsg *err);
/* For a job that came through Slurm's API, as from slurmrestd: its fields, copied into the pool. */
int own_options_of_fields(const job_desc_msg_t *job, struct pool *pool, struct sbatch_options *own,
                          struct errmsg *err);

#endif
