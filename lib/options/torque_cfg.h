/* torque_cfg.h: torque.cfg, the site's settings for qsub. */
#ifndef NODESPEC_TORQUE_CFG_H
#define NODESPEC_TORQUE_CFG_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

#define TORQUE_CFG_FILE "torque.cfg"

enum { TORQUE_CFG_MAX_SIZE = 65536, TORQUE_CFG_MAX_SECONDS = 86400 };

/* One line that is not blank or a comment. */
struct torque_cfg_line {
    unsigned number;
    const char *key, *value; /* as written; value is empty if there is none */
    enum torque_cfg_use {
        CFG_IN_FORCE,
        CFG_NO_EFFECT, /* one of Torque's keys, with nothing to do here */
        CFG_UNKNOWN,
        CFG_WRONG, /* its value cannot be used, so qsub submits nothing */
    } use;
    const char *why; /* the cause and the fix; NULL if it is in force */
};

/* {0} is what holds with no file. All strings live in the pool. */
struct torque_cfg {
    const char *filter;      /* SUBMITFILTER */
    const char *host;        /* QSUBHOST */
    const char *host_suffix; /* HOST_NAME_SUFFIX */
    unsigned sleep_seconds;  /* QSUBSLEEP */
    unsigned retry_seconds;  /* CLIENTRETRY */
    bool trusts_paths;       /* VALIDATEPATH false */
    bool never_reruns;       /* RERUNNABLEBYDEFAULT false */

    struct torque_cfg_line *lines;
    size_t line_count;
};

/* Reads the length bytes of a file. It fails only for what is too long or not text: a fault in a
 * line is that line's use and why. */
int torque_cfg_parse(struct pool *pool, const char *text, size_t length, struct torque_cfg *cfg,
                     struct errmsg *err);
/* The same for the file at path. One that does not exist gives {0}. */
int torque_cfg_load(struct pool *pool, const char *path, struct torque_cfg *cfg,
                    struct errmsg *err);

#endif
