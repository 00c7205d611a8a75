/* sbatch_wrapper.h: sbatch, with the exchange that gives a job its components. */
#ifndef NODESPEC_SBATCH_WRAPPER_H
#define NODESPEC_SBATCH_WRAPPER_H

enum sbatch_jobs {
    JOBS_THAT_ASK, /* those with --nodespec or #PBS lines; any other goes to sbatch as it is */
    ALL_JOBS,
};

/* A command's main(). which says what jobs go under the policy. */
int sbatch_wrapper_run(int argc, char **argv, enum sbatch_jobs which);

#endif
