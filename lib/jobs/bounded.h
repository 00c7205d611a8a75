/* bounded.h: asks a part of Slurm that may never answer. libslurm waits for minutes, prints and may
 * exit, so the work is done in a child process. Only for a program that has a single thread. */
#ifndef NODESPEC_BOUNDED_H
#define NODESPEC_BOUNDED_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

#include <stdio.h>

/* Runs in the child, whose standard streams lead nowhere. Returns whether its answer is whole. */
typedef bool bounded_work(const void *question, FILE *answer);

struct bounded_answer {
    char *bytes; /* in the pool, with a NUL after them */
    size_t length;
};

/* Fails if the work does, or takes more than those seconds. The message says only which. */
int bounded_ask(struct pool *pool, bounded_work *work, const void *question, int seconds,
                struct bounded_answer *answer, struct errmsg *err);

#endif
