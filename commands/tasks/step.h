/* step.h: a Slurm step that starts one process on each of some nodes, as a remote shell would. */
#ifndef NODESPEC_WORKERS_STEP_H
#define NODESPEC_WORKERS_STEP_H

#include "lib/slurm/layout.h"
#include "lib/util/words.h"

#define STEP_SRUN SLURM_BINDIR "srun"

/* Replaces this process with srun. The hosts belong to one component. rest holds further options,
 * and then the program and its arguments. Returns only on failure, having filled err. */
int step_exec(const struct layout *layout, uint32_t component, const struct words *hosts,
              const struct words *rest, struct errmsg *err);

/* Removes each variable of this process that keep() does not want. */
void step_filter_environment(bool (*keep)(const char *name, const void *context),
                             const void *context);

#endif
