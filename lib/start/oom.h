/* oom.h: whether the kernel has killed one of this task's processes for want of memory.
 *
 * Under cgroups it kills only the largest, and the rest go on. Slurm looks when a step has ended,
 * and counts it against the job only if that step was the script. */
#ifndef NODESPEC_OOM_H
#define NODESPEC_OOM_H

#include <stdbool.h>

/* Opens the task's count of kills, for which poll() gives POLLPRI when it may have changed. Returns
 * -1 unless Slurm limits the task's memory with cgroup v2. */
int oom_open(void);
/* False for -1. */
bool oom_has_killed(int count);

#endif
