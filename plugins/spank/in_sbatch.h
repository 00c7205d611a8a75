/* in_sbatch.h: keeps plain sbatch from reading the #PBS lines of a job of ours.
 *
 * sbatch exits on lines that are right, such as -a 2359, before the job_submit plugin sees them,
 * and takes a dependency on no job for met. So before it reads its options, a program of ours
 * checks the job as qsub would, and sbatch is told to leave the lines to the controller. */
#ifndef NODESPEC_IN_SBATCH_H
#define NODESPEC_IN_SBATCH_H

/* For slurm_spank_init(). Ends sbatch if the job is refused. Does nothing in another program. */
void in_sbatch_begin(void);
/* For slurm_spank_init_post_opt(), which comes before sbatch copies its variables for the job. */
void in_sbatch_end(void);

#endif
