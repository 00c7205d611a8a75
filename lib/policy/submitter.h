/* submitter.h: who a user is, by the system's directory. */
#ifndef NODESPEC_SUBMITTER_H
#define NODESPEC_SUBMITTER_H

#include "lib/util/words.h"

#include <sys/types.h>

struct submitter {
    const char *user;
    struct words groups; /* the job's own comes first */
};

/* Can block for as long as the directory does. A group with no name gets its number. The result
 * lives in the pool. Returns -1 for an unknown user, or if the directory or memory fails. */
int submitter_look_up(struct pool *pool, uid_t uid, gid_t gid, struct submitter *who);

#endif
