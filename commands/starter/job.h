/* job.h: a job's life on a node, in Torque's order. */
#ifndef NODESPEC_STARTER_JOB_H
#define NODESPEC_STARTER_JOB_H

#include "lib/start/brief.h"

/* On its first node. command is what Slurm would have run. Returns Torque's status. */
int job_run(struct brief *brief, const char *const *command);
/* On each of its other nodes, before the script starts. Returns an exit status. */
int job_ready_sister(const struct brief *brief);

#endif
