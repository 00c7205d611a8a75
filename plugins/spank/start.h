/* start.h: readies a node for a job, and puts the starter in front of the task. As the user. */
#ifndef NODESPEC_START_H
#define NODESPEC_START_H

#include "plugins/spank/task.h"

/* The last thing that is done for a task of a job that is not native. On failure fills task->err.
 */
int start_prepare(struct task *task);

#endif
