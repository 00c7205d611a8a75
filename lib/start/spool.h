/* spool.h: a job's output files, written live or held on the node until the job ends. All of this
 * runs as the job's user. */
#ifndef NODESPEC_SPOOL_H
#define NODESPEC_SPOOL_H

#include "lib/start/brief.h"

#include <limits.h>

/* Describes the file that a descriptor leads to, if it is one. */
struct stream stream_of(struct pool *pool, int fd);

/* Makes a spool for a stream, with a name that starts with prefix. It begins with what an earlier
 * run delivered. */
int spool_create(struct pool *pool, const char *prefix, struct stream *stream, struct errmsg *err);

/* Opens one of a job's streams for appending, wherever it is by now. Returns -1 if it has none. */
int stream_open(const struct brief *brief, int which);

/* Moves a stream's spool, if it still has one, to where the user asked for it. On failure err says
 * where it was kept. */
int spool_deliver(const struct brief *brief, int which, struct errmsg *err);

/* Copies the rest of one file to another. Returns -1, with errno, if it could not. */
int file_copy(int from, int to);
/* Users cannot log in to most nodes, so what cannot be delivered goes to their home folder. */
void spool_name_kept_file(const struct brief *brief, int which, char path[PATH_MAX]);

#endif
