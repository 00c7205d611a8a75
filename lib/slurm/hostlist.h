/* hostlist.h: Slurm's host lists, to and from plain lists of names. */
#ifndef NODESPEC_HOSTLIST_H
#define NODESPEC_HOSTLIST_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

/* The most nodes that Slurm manages. Its parser logs, leaks and skips a longer range. */
enum { HOSTLIST_MAX_HOSTS = 65536 };

/* Adds the names in text such as "m1,c[1-3]" to hosts, in that order. */
int hostlist_expand(struct pool *pool, const char *text, struct words *hosts, struct errmsg *err);
/* The reverse, keeping the order. NULL if memory runs out. */
char *hostlist_compress(struct pool *pool, const char *const *hosts, size_t count);

#endif
