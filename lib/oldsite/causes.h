/* causes.h: refusals, counted by their cause. Two have the same cause if their messages differ only
 * in amounts, or in the name of the user or the job. */
#ifndef NODESPEC_OLD_CAUSES_H
#define NODESPEC_OLD_CAUSES_H

#include "lib/oldsite/job_log.h"

enum { CAUSES_MAX = 1000, CAUSE_MAX_USERS = 5 };

struct cause {
    const char *key;
    uint64_t jobs;
    struct words users; /* the first few */
    bool has_more_users;
    /* Of the first job: */
    const char *why, *fix; /* the halves of its message; fix may be NULL */
    const char *id, *user, *queue, *resources;
    const char *file;
    uint64_t line;
};

/* Starts as {.pool = pool}, where all of it lives. */
struct causes {
    struct pool *pool;
    struct cause *item[CAUSES_MAX];
    size_t count;
    uint64_t other_jobs; /* whose causes came after there was no more room */
};

/* Copies what it keeps. Fails if memory runs out. */
int causes_add(struct causes *causes, const struct errmsg *refusal, const struct logged_job *job,
               const char *file, uint64_t line);
/* Puts the commonest first. No more can be added after this. */
void causes_sort(struct causes *causes);

#endif
