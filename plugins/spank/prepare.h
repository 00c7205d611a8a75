/* prepare.h: readies a task that is about to run. All of this runs as the user. */
#ifndef NODESPEC_PREPARE_H
#define NODESPEC_PREPARE_H

#include "lib/util/errmsg.h"

#include <slurm/spank.h>
#include <stdbool.h>

/* Does nothing to a task of a job that is not ours. is_first is as in struct task. */
int prepare_task(spank_t spank, bool is_first, struct errmsg *err);

#endif
