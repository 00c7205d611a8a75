/* replay.h: puts the jobs of accounting logs through the policy and the planner, and counts the
 * verdicts. Its memory does not grow with the number of jobs. */
#ifndef NODESPEC_OLD_REPLAY_H
#define NODESPEC_OLD_REPLAY_H

#include "lib/oldsite/causes.h"
#include "lib/policy/policy.h"

/* The caller sets the members up to the counts, and the rest start as 0. */
struct replay {
    struct policy *policy;
    const struct inventory *inventory;
    /* Finds a user's groups, in the pool. Fails for a user who is not known. */
    int (*look_up)(struct pool *pool, const char *user, struct words *groups);

    uint64_t jobs, accepted;
    uint64_t damaged;           /* lines */
    struct errmsg first_damage; /* with its file and line */
    uint64_t unknown_users;     /* who had only the group that the log gives */
    struct causes causes;

    struct pool pool;
    void *owners; /* a tree of those who were looked up */
    size_t owner_count;
    uint64_t *running; /* the jobs that were counted at their start */
};

/* Takes the next line of a log, which file names. Returns 1, 0 after the last line, or -1 if the
 * log cannot be read on. */
int replay_next(struct replay *replay, struct job_log *log, const char *file, struct errmsg *err);
void replay_release(struct replay *replay);

#endif
