/* host_names.h: a list of hosts, as Moab's excludenodes= writes it. */
#ifndef NODESPEC_HOST_NAMES_H
#define NODESPEC_HOST_NAMES_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

enum { HOST_NAMES_MAX = 16384 };

/* Adds each name of text such as "c1:c[04-12]+f2" to names. */
int host_names_parse(struct pool *pool, const char *text, struct words *names, struct errmsg *err);

#endif
