/* wrapper.h: what qsub hands Slurm to run. On the node the starter reads it and takes its place, so
 * its lines of shell run only where the SPANK plugin is missing. */
#ifndef NODESPEC_WRAPPER_H
#define NODESPEC_WRAPPER_H

#include "commands/common/input.h"
#include "commands/submit/places.h"
#include "lib/util/words.h"

/* The script for sbatch: our lines, and then the user's script. variables are the job's, and
 * arguments are qsub's. */
const char *wrapper_batch(const struct input *input, const struct places *places,
                          const struct words *variables, char *const *arguments);
/* Gives an interactive job its launch, and returns the command for its first task. */
struct words wrapper_interactive(const struct input *input, const struct places *places,
                                 struct words *variables);

#endif
