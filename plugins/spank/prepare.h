/* prepare.h: readies a task that is about to run. All of this runs as the user. */
#ifndef NODESPEC_PREPARE_H
#define NODESPEC_PREPARE_H

#include "lib/start/node_options.h"

#include <slurm/spank.h>
#include <stdbool.h>

/* As in struct task. */
struct step_role {
    bool is_batch, is_first, is_sister;
};

/* Does nothing to a task of a job that is not ours. */
int prepare_task(spank_t spank, const struct node_options *options, struct step_role role,
                 struct errmsg *err);

#endif
