/* memory_kill.h: with JobAcctGatherParams=OverMemoryKill, Slurm ends a script that is over its
 * memory with a plain SIGKILL, and says why only in the job's errors. The controller would take it
 * for any other SIGKILL. */
#ifndef NODESPEC_MEMORY_KILL_H
#define NODESPEC_MEMORY_KILL_H

#include <stdbool.h>
#include <stdint.h>

/* In a batch script's slurmstepd, while it acts as the user. */
void memory_kill_watch(void);
/* There again, as root, once the task has ended. */
bool memory_kill_happened(uint32_t job, int wait_status);
/* Ends the job at the controller as out of memory, before slurmstepd can report the signal. */
void memory_kill_report(uint32_t job);

#endif
