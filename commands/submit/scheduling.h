/* scheduling.h: those of qsub's options that Slurm has options of its own for. */
#ifndef NODESPEC_SCHEDULING_H
#define NODESPEC_SCHEDULING_H

#include "lib/options/options.h"
#include "lib/options/sbatch_options.h"
#include "lib/util/words.h"

/* Adds them to argv, for sbatch or for an interactive job salloc, leaving out each that the user
 * gave in own. It checks that the jobs of a dependency exist. A fault ends the command. */
void scheduling_arguments(const struct options *options, const struct sbatch_options *own,
                          struct words *argv);

#endif
