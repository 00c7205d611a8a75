/* submitter.h: who a user is, by the system's directory. */
#ifndef NODESPEC_SUBMITTER_H
#define NODESPEC_SUBMITTER_H

#include "lib/util/words.h"

#include <stdint.h>
#include <sys/types.h>

/* The jobs that a queue holds, and how many of them are the submitter's. */
struct occupancy {
    const char *queue;
    uint64_t jobs, own;
};

struct submitter {
    const char *user;
    struct words groups;               /* the job's own comes first */
    const struct occupancy *occupancy; /* only the controller knows it; an empty queue has none */
    size_t occupancy_count;
};

/* Can block for as long as the directory does. A group with no name gets its number. The result
 * lives in the pool. Returns -1 for an unknown user, or if the directory or memory fails. */
int submitter_look_up(struct pool *pool, uid_t uid, gid_t gid, struct submitter *who);

#endif
