/* users.h: who users are. The directory can block, so threads ask it and the plugin reads a cache.
 */
#ifndef NODESPEC_USERS_H
#define NODESPEC_USERS_H

#include "lib/policy/submitter.h"
#include "lib/util/errmsg.h"

enum site_answer { SITE_KNOWN, SITE_ASK_AGAIN, SITE_FAILED };

/* Copies a user's name and groups from the cache into the pool. It never asks a directory itself,
 * and waits only briefly for the thread that does. Fills err for SITE_FAILED. */
enum site_answer site_submitter(uid_t uid, gid_t gid, struct pool *pool, struct submitter *who,
                                struct errmsg *err);

#endif
