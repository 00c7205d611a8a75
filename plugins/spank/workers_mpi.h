/* workers_mpi.h: the variables that make an unchanged mpirun line span the whole job. */
#ifndef NODESPEC_WORKERS_MPI_H
#define NODESPEC_WORKERS_MPI_H

#include "lib/tasks/job_workers.h"
#include "plugins/spank/task.h"

void workers_prepare_mpi(struct task *task, const struct job_workers *workers);

#endif
