/* interactive.h: qsub -I. salloc holds the job, and srun gives the shell on its first node. */
#ifndef NODESPEC_INTERACTIVE_H
#define NODESPEC_INTERACTIVE_H

#include "commands/common/input.h"
#include "commands/submit/client.h"
#include "commands/submit/places.h"
#include "lib/util/words.h"

/* client has the options that batch jobs have too. Returns the shell's exit status. */
int interactive_run(const struct input *input, const struct places *places, struct words *variables,
                    struct client *client);

#endif
