/* jobfiles.h: a job's files on a node. Root makes and removes them, named by Slurm's ids and the
 * host alone; the job's first task there fills them, as the user, before it can run anything. */
#ifndef NODESPEC_JOBFILES_H
#define NODESPEC_JOBFILES_H

#include "lib/util/builder.h"
#include "lib/util/errmsg.h"

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

enum jobfile {
    JOBFILE_BRIEF,    /* root's alone */
    JOBFILE_PROGRESS, /* the user's */
    /* Only on the job's first node: */
    JOBFILE_NODES,
    JOBFILE_GPUS,
    JOBFILE_WORKERS,
    JOBFILE_TASKS, /* pbsdsh's counter, which is the user's too */
    JOBFILE_COUNT
};

struct jobfiles_request {
    const char *folder;
    uint32_t job;
    uid_t user;
    bool is_first_node;
    bool is_batch; /* Slurm starts it once in a run, so any files of that job are stale */
};

/* As root. Returns false if an earlier step has made them. Any other failure is kept for
 * jobfiles_write() to report, as Slurm would take it for the job's success. */
bool jobfiles_create(const struct jobfiles_request *request);
/* As the user. Writes and discards content. Returns the file's path, or NULL and fills err. */
const char *jobfiles_write(enum jobfile file, struct builder *content, struct errmsg *err);
/* Whether that failed because of the node, and not of the job. */
bool jobfiles_node_is_at_fault(void);

/* The rest run as root. */

/* Whether root alone can have written what is in it. */
bool jobfiles_folder_is_safe(const char *folder);
/* The path of a job's file on this host, whether or not it exists. */
void jobfiles_path(const char *folder, uint32_t job, enum jobfile file, char path[PATH_MAX]);
void jobfiles_remove(const char *folder, uint32_t job);
/* Empties the files that users have made far larger than we would. Returns whether there were any.
 */
bool jobfiles_reclaim_room(const char *folder);

#endif
