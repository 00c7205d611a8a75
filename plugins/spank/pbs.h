/* pbs.h: what a task finds under Torque: its PBS variables, files and limits. */
#ifndef NODESPEC_PBS_H
#define NODESPEC_PBS_H

#include "plugins/spank/task.h"

/* For every task of a job that is not native. On failure fills task->err. */
int pbs_prepare(struct task *task);

#endif
