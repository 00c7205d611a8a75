/* explain.h: the parts of nodespec explain. */
#ifndef NODESPEC_EXPLAIN_H
#define NODESPEC_EXPLAIN_H

#include "commands/common/input.h"
#include "lib/policy/resolve.h"

/* The sbatch or salloc command that asks Slurm for the same allocation, quoted for a shell. */
const char *explain_command(const struct input *input, const struct resolution *job);

#endif
