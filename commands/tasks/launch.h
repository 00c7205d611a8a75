/* launch.h: runs a stretch of pbsdsh's tasks, with one Slurm step for each component. */
#ifndef NODESPEC_WORKERS_LAUNCH_H
#define NODESPEC_WORKERS_LAUNCH_H

#include "commands/tasks/tasks.h"

#include <stdio.h>

struct launch {
    const struct layout *layout;
    char **argv;
    int output;   /* where the tasks' standard output goes */
    FILE *errors; /* and their standard error */
    bool verbose;
};

/* Waits for the tasks, and names each that fails. Returns the highest of their exit statuses. */
int launch_tasks(const struct launch *launch, const struct tasks *tasks);

#endif
