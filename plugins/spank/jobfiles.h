/* jobfiles.h: the files that a job reads on its first node. Root makes and removes them, named by
 * Slurm's ids alone; the job's first task fills them, as the user, before it can run anything. */
#ifndef NODESPEC_JOBFILES_H
#define NODESPEC_JOBFILES_H

#include "lib/util/builder.h"
#include "lib/util/errmsg.h"

#include <stdint.h>
#include <sys/types.h>

/* The job's user owns JOBFILE_TASKS, pbsdsh's counter, and can only read the others. */
enum jobfile { JOBFILE_NODES, JOBFILE_GPUS, JOBFILE_WORKERS, JOBFILE_TASKS, JOBFILE_COUNT };

/* As root. A failure is kept for jobfiles_write() to report, as failing here drains the node. */
void jobfiles_create(const char *folder, uint32_t job, uint32_t step, uid_t user);
/* As the user. Writes and discards content. Returns the file's path, or NULL and fills err. */
const char *jobfiles_write(enum jobfile file, struct builder *content, struct errmsg *err);
/* As root: the files that this process made, and all that a job has left in a folder. */
void jobfiles_remove(void);
void jobfiles_sweep(const char *folder, uint32_t job);

#endif
