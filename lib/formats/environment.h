/* environment.h: the variables that describe one job, and must not reach a job that it submits. */
#ifndef NODESPEC_ENVIRONMENT_H
#define NODESPEC_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

/* All of our own variables start so. */
#define ENV_PREFIX "NODESPEC_"
/* Slurm carries our SPANK options so in spank_job_env, and after "SLURM_SPANK_" in a job's
 * variables. */
#define ENV_OPTION "_SLURM_SPANK_OPTION_nodespec_"
/* The SPANK plugin's mark: the Slurm id of the job whose first task it has prepared. */
#define ENV_JOB ENV_PREFIX "JOB"
/* Asks the SPANK plugin to treat a step as the job's first task, for qsub -I. */
#define ENV_START ENV_PREFIX "START"
/* With it, qsub passes each of salloc's variables behind this prefix, as srun changes the real
 * ones. */
#define ENV_START_SAVED ENV_START "_"
/* Where we give NAME a default, ENV_DEFAULT NAME holds the same value. While the two agree the
 * value is ours to replace; once they differ it is the user's. */
#define ENV_DEFAULT ENV_PREFIX "DEFAULT_"

/* The variables of the submitter that a job gets as PBS_O_NAME. */
#define ENV_ORIGINS "HOME", "LANG", "LOGNAME", "MAIL", "PATH", "SHELL", "TZ"

enum { INHERITED_MAX_DEFAULTS = 256 };

/* The defaults of ours in one environment. */
struct inherited {
    const char *defaults[INHERITED_MAX_DEFAULTS]; /* NAME=value, borrowed */
    size_t count;
    bool from_our_job;
};

void inherited_find(struct inherited *inherited, const char *const *entries, size_t count);
/* Whether an entry of that environment is a variable of ours, a default of ours, or a PBS variable
 * that describes the job it came from. */
bool inherited_has(const struct inherited *inherited, const char *entry);

/* Whether an entry is one of our own variables, or carries one of our options. */
bool environment_is_private(const char *entry);
/* Whether an entry tells a program that srun started it. Open MPI then takes it for one of srun's
 * ranks, and aborts it if srun set up no MPI. */
bool environment_describes_step(const char *entry);
/* Whether an entry describes the components of a heterogeneous job. */
bool environment_is_heterogeneous(const char *entry);

#endif
