/* dsh.h: what the SPANK plugin leaves in a job's script for pbsdsh. */
#ifndef NODESPEC_DSH_H
#define NODESPEC_DSH_H

#include "lib/request/environment.h"

/* The paths of the job's own output files, unless it writes to a terminal or a pipe. */
#define ENV_STDOUT ENV_PREFIX "STDOUT"
#define ENV_STDERR ENV_PREFIX "STDERR"
/* The names of the variables that the job started with, each between two '='. */
#define ENV_NAMES ENV_PREFIX "NAMES"
/* The path of a file that holds the next PBS_TASKNUM, in decimal. */
#define ENV_TASK_FILE ENV_PREFIX "TASK_FILE"

enum { DSH_FIRST_TASK = 2 }; /* the script is task 1 */

#endif
