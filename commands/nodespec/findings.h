/* findings.h: what one old script must change, or will find different. */
#ifndef NODESPEC_FINDINGS_H
#define NODESPEC_FINDINGS_H

#include "lib/util/pool.h"

struct finding {
    unsigned line;    /* 0 if it is about the whole file */
    bool refused;     /* qsub would refuse the script; otherwise it runs, but not as under Torque */
    const char *text; /* the cause and the fix */
};

enum { FINDINGS_MAX = 50 };

struct findings {
    struct finding item[FINDINGS_MAX]; /* by line */
    size_t count;
};

/* Checks the length bytes of a file, which it changes; they need room for one more. The texts live
 * in the pool. Returns false for a file that is not a job script. */
bool findings_of(struct pool *pool, char *content, size_t length, struct findings *findings);

#endif
