/* workers_dsh.h: what pbsdsh needs to know of how the job started. */
#ifndef NODESPEC_WORKERS_DSH_H
#define NODESPEC_WORKERS_DSH_H

#include "plugins/spank/task.h"

/* For the first task, once all its other variables are set. On failure fills task->err. */
int workers_prepare_dsh(struct task *task);

#endif
