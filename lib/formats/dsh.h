/* dsh.h: what the SPANK plugin leaves in a job's script for pbsdsh. */
#ifndef NODESPEC_DSH_H
#define NODESPEC_DSH_H

#include "lib/formats/environment.h"
#include "lib/util/text.h"

/* The paths of the job's own output files, unless it writes to a terminal or a pipe. */
#define ENV_STDOUT ENV_PREFIX "STDOUT"
#define ENV_STDERR ENV_PREFIX "STDERR"
/* The names of the job's first variables, each between two '=', but for those that always pass. */
#define ENV_NAMES ENV_PREFIX "NAMES"
/* The path of a file that holds the next PBS_TASKNUM, in decimal. */
#define ENV_TASK_FILE ENV_PREFIX "TASK_FILE"

enum { DSH_FIRST_TASK = 2 }; /* the script is task 1 */

/* Whether a variable describes the job, so that every task has it. */
static inline bool dsh_always_passes(const char *name)
{
    return text_after(name, ENV_PREFIX) || text_after(name, "PBS_") || text_after(name, "SLURM");
}

#endif
