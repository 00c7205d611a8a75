/* memory_kill.h: with JobAcctGatherParams=OverMemoryKill, Slurm ends a script that is over its
 * memory with a plain SIGKILL, and says why only in the job's errors. This tells the controller, so
 * that the job ends as it does where cgroups enforce the limit. */
#ifndef NODESPEC_MEMORY_KILL_H
#define NODESPEC_MEMORY_KILL_H

#include <stdint.h>

/* In a batch script's slurmstepd, while it acts as the user. */
void memory_kill_watch(void);
/* There again, as root, once the task has ended. */
void memory_kill_report(uint32_t job, int wait_status);

#endif
