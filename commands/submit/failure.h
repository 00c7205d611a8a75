/* failure.h: what the error lines of sbatch or salloc mean. */
#ifndef NODESPEC_FAILURE_H
#define NODESPEC_FAILURE_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

enum failure_kind {
    FAILURE_UNKNOWN,
    FAILURE_REFUSED,
    FAILURE_UNREACHABLE, /* nothing was sent */
    FAILURE_NO_REPLY,    /* the request was sent, so the job may exist */
};

/* Fills err, in our words, unless it returns FAILURE_UNKNOWN. */
enum failure_kind failure_explain(const struct words *lines, struct errmsg *err);
/* Whether the line says that the controller is full, and that the program will sleep and retry. */
bool failure_is_retried(const char *line);

#endif
