/* step.h: a task of a step, in a job that has limits on its processes or its memory. */
#ifndef NODESPEC_STARTER_STEP_H
#define NODESPEC_STARTER_STEP_H

#include "lib/start/brief.h"

/* Runs it under those limits. Returns its status, unless it could take this process's place. */
int step_run_task(const struct brief *brief, const char *const *command);

#endif
