/* listed.h: the settings of a queue or the server as every view lists them: what qmgr was told,
 * with what nodespec.lua lays over it. */
#ifndef NODESPEC_LISTED_H
#define NODESPEC_LISTED_H

#include "lib/policy/policy.h"
#include "lib/policy/store.h"

/* queue names a queue of the policy or a partition; NULL asks for the server. The result is in the
 * pool, and borrows from the policy. */
int listed_settings(const struct policy *policy, const char *queue, struct pool *pool,
                    struct section *listed, struct errmsg *err);

/* The first value that qmgr was told for a setting, which may be one with no effect; or NULL. */
const char *listed_value(const struct policy *policy, const char *queue, const char *setting);

/* Adds the name of each setting of a section whose value nodespec.lua replaces. */
int listed_overridden(const struct policy *policy, const struct section *section, struct pool *pool,
                      struct words *names, struct errmsg *err);

#endif
