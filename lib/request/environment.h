/* environment.h: the variables that describe one job, and must not reach a job that it submits. */
#ifndef NODESPEC_ENVIRONMENT_H
#define NODESPEC_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

/* All of our own variables start so. */
#define ENV_PREFIX "NODESPEC_"
/* The SPANK plugin's mark: the Slurm id of the job whose first task it has prepared. */
#define ENV_JOB ENV_PREFIX "JOB"
/* Asks the SPANK plugin to treat a step as the job's first task, for qsub -I. */
#define ENV_START ENV_PREFIX "START"
/* Present if the job has GPUs, whose numbers the SPANK plugin then fetches. */
#define ENV_GPUS ENV_PREFIX "GPUS"
/* Where we give NAME a default, ENV_DEFAULT NAME holds the same value. While the two agree the
 * value is ours to replace; once they differ it is the user's. */
#define ENV_DEFAULT ENV_PREFIX "DEFAULT_"

/* The value of a variable in a list of NAME=value entries, or NULL. */
const char *environment_get(const char *const *entries, size_t count, const char *name);
/* Whether an entry of the list describes the job that the list came from, or is a default of ours.
 */
bool environment_is_inherited(const char *const *entries, size_t count, const char *entry);

#endif
