/* files.h: reading the policy's files, and who may write them. */
#ifndef NODESPEC_FILES_H
#define NODESPEC_FILES_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

#include <stdio.h>
#include <sys/types.h>

#define POLICY_LUA_FILE "nodespec.lua"
#define POLICY_QUEUES_FILE "nodespec-queues.json"

enum { POLICY_MAX_FILE = 4 << 20 };

/* These read text of at most POLICY_MAX_FILE bytes into the pool, without any byte order mark.
 * policy_read_file() takes only a plain file, and gives NULL for a missing one. */
int policy_read_stream(struct pool *pool, FILE *stream, const char *name, char **text,
                       struct errmsg *err);
int policy_read_file(struct pool *pool, const char *path, char **text, struct errmsg *err);

/* Refuses files of the folder that anyone can write who is not root or SlurmUser, and cannot write
 * the slurm.conf beside them. */
int policy_check_writers(const char *folder, uid_t slurm_user, struct errmsg *err);

#endif
