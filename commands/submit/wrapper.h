/* wrapper.h: the lines of bash that start a job as Torque does. Users' text enters them only
 * quoted. */
#ifndef NODESPEC_WRAPPER_H
#define NODESPEC_WRAPPER_H

#include "commands/common/input.h"
#include "commands/submit/places.h"
#include "lib/util/words.h"

/* With -p, bash takes no function or start-up file from the job's variables, but passes them on. */
#define WRAPPER_SHELL "/bin/bash"
#define WRAPPER_SHELL_FLAG "-p"

/* The script for sbatch: those lines, and then the user's script. variables are the job's. */
const char *wrapper_batch(const struct input *input, const struct places *places,
                          const struct words *variables);
/* The command for an interactive job's first task. */
const char *wrapper_interactive(const struct input *input, const struct places *places);

#endif
