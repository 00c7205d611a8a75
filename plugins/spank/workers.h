/* workers.h: thread counts, and the variables that MPI and worker profiles need. */
#ifndef NODESPEC_WORKERS_H
#define NODESPEC_WORKERS_H

#include "plugins/spank/task.h"

/* For every task of our jobs, after its PBS variables are set. On failure fills task->err. */
int workers_prepare(struct task *task);

#endif
