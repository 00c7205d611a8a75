/* sbatch_job.h: a job that comes with sbatch's arguments, as the commands on a submit host see it.
 */
#ifndef NODESPEC_SBATCH_JOB_H
#define NODESPEC_SBATCH_JOB_H

#include "lib/options/options.h"
#include "lib/options/sbatch_options.h"

struct sbatch_job {
    char **argv;
    size_t option_count, operand_count; /* of the arguments, in that order */
    bool has_script;                    /* sbatch would read one: there is no --wrap or --help */
    const char *path;                   /* of the script; NULL for the standard input */
    const char *raw;                    /* the script as read; NULL if there is none */
    const char *script;                 /* clean; empty if there is none */
    struct sbatch_options own;
    struct words environment;
};

/* Finds the script among the arguments. Reading it into raw and script is for the caller. */
void sbatch_job_begin(int argc, char **argv, struct sbatch_job *job);
/* Fills own from the script, the environment and the arguments. */
int sbatch_job_read_own(struct sbatch_job *job, struct errmsg *err);
/* Checks all that the controller cannot: the folders and output files of #PBS lines, the names of
 * variables, and the jobs of a dependency. Adds sbatch's options for them to argv, and the
 * variables to the job's environment. A fault ends the command. */
void sbatch_job_translate(struct sbatch_job *job, struct options *options, struct words *argv);

bool sbatch_job_script_is_file(const struct sbatch_job *job);

#endif
