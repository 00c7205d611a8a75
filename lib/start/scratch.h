/* scratch.h: a job's private folder on a node. All of this runs as the job's user, so that no link
 * of theirs can lead it to another's files. */
#ifndef NODESPEC_SCRATCH_H
#define NODESPEC_SCRATCH_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

/* Finds or makes the job's folder in parent, and says in *is_new which. id is its PBS_JOBID.
 * Returns the path, or NULL and fills err. */
const char *scratch_make(struct pool *pool, const char *parent, const char *id, bool *is_new,
                         struct errmsg *err);
/* Removes it, with all that is in it and on its file system. Returns whether it is gone. */
bool scratch_remove(const char *path);

#endif
