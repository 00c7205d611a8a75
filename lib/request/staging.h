/* staging.h: the value of -W stagein and -W stageout: LOCAL@HOST:REMOTE, joined by commas. */
#ifndef NODESPEC_STAGING_H
#define NODESPEC_STAGING_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

/* Whichever way it is copied. The paths are as written, and may hold variables. */
struct staged_file {
    const char *local, *host, *remote;
};

struct staged_files {
    struct staged_file *item;
    size_t count;
};

/* The result lives in the pool. */
int staging_parse(struct pool *pool, const char *text, struct staged_files *files,
                  struct errmsg *err);

#endif
