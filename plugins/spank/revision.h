/* revision.h: a job that qalter or qmove changed while it waited. Slurm lets nobody change a job's
 * environment, so the record there, and sbatch's counts for srun, are as at submission. */
#ifndef NODESPEC_REVISION_H
#define NODESPEC_REVISION_H

#include "plugins/spank/task.h"

/* For a job's first task: brings task->record and those variables up to the controller's record. */
int revision_apply(struct task *task);

#endif
