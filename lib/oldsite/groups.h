/* groups.h: copies of /etc/group and /etc/passwd, as getent prints them. */
#ifndef NODESPEC_OLD_GROUPS_H
#define NODESPEC_OLD_GROUPS_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

#include <stdint.h>

/* A line of either file. */
struct old_identity {
    const char *name;
    uint32_t id;
    uint32_t group_id;    /* of a user */
    struct words members; /* of a group */
    struct old_identity *next;
};

/* These read a file into a list in the pool. On failure *line tells where. */
int old_groups_parse(struct pool *pool, const char *text, struct old_identity **groups,
                     unsigned *line, struct errmsg *err);
int old_users_parse(struct pool *pool, const char *text, struct old_identity **users,
                    unsigned *line, struct errmsg *err);

#endif
