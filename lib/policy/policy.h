/* policy.h: a site's queues and hooks, from nodespec-queues.json and nodespec.lua. */
#ifndef NODESPEC_POLICY_H
#define NODESPEC_POLICY_H

#include "lib/policy/decision.h"
#include "lib/policy/files.h"
#include "lib/policy/queue.h"
#include "lib/request/pathmap.h"
#include "lib/util/words.h"

enum { POLICY_MAX_ROUTE = 16 }; /* queues that one job can pass through */

struct policy; /* threads may share one */
struct store;

/* Loads the two files of a folder; either may be missing. draft, unless NULL, is the path of a Lua
 * file to read in place of the folder's. Release the result with policy_destroy(), which accepts
 * NULL. On failure returns NULL and fills err. */
struct policy *policy_load(const char *folder, const char *draft, struct errmsg *err);
void policy_destroy(struct policy *policy);

/* The two steps of policy_load(). The text of a missing file is NULL. */
struct policy_source {
    const char *queues, *lua;
    const char *file; /* the Lua file's name in messages; NULL for the usual one */
};

int policy_read(struct pool *pool, const char *folder, const char *draft,
                struct policy_source *source, struct errmsg *err);
struct policy *policy_create(const struct policy_source *source, struct errmsg *err);

/* The server name in job ids: the policy's, or else cluster. Accepts a NULL policy. */
const char *policy_server(const struct policy *policy, const char *cluster);
const struct pathmap *policy_pathmap(const struct policy *policy);

/* These three borrow from the policy. Its queues come in the order they were defined, then NULL;
 * a partition that has no namesake among them is a queue as well. */
const struct queue *policy_queue_at(const struct policy *policy, size_t index);
const struct queue *policy_queue(const struct policy *policy, const char *name); /* or NULL */
const struct queue *policy_server_settings(const struct policy *policy);
/* What qmgr was told, settings with no effect included. */
const struct store *policy_store(const struct policy *policy);

/* Adds the name of every queue: the policy's, then each partition that has no namesake among them.
 * The names are borrowed. A NULL inventory leaves the partitions out. Fails if memory runs out. */
int policy_queue_names(const struct policy *policy, const struct inventory *inventory,
                       struct pool *pool, struct words *names);

/* Finds a queue of the policy or a partition's; a NULL name asks for the default queue. The result
 * borrows from the policy and the inventory. */
int policy_find_queue(const struct policy *policy, const struct inventory *inventory,
                      const char *name, struct queue *queue, struct errmsg *err);

/* Whether the jobs that wait in a queue are kept from starting: it is stopped, or it only routes
 * them, or the server's scheduling is off. */
bool policy_holds_queue(const struct policy *policy, const char *name);
/* Whether policy_apply() reads the submitter's occupancy. */
bool policy_limits_jobs(const struct policy *policy);

/* Whether policy_apply() reads the submitter. If not, the caller need not look anyone up. */
bool policy_needs_submitter(const struct policy *policy);

/* Routing, defaults, the hook and limits, in that order. Completes request->resources and
 * ->account, and fills decision. All that it adds lives in the pool, so the policy may go first;
 * the partition is the inventory's. */
int policy_apply(struct policy *policy, struct pool *pool, const struct inventory *inventory,
                 const struct submitter *who, struct request *request, struct decision *decision,
                 struct errmsg *err);

/* Whether any queue gives native Slurm jobs a worker profile that they do not name. */
bool policy_has_native_defaults(const struct policy *policy);
/* Finds the worker profile of a native Slurm job: the one it names, or with a NULL name the default
 * of its partition's queue. *workers is NULL if there is none, or else JSON in the pool. */
int policy_native_workers(const struct policy *policy, struct pool *pool, const char *partition,
                          const char *name, const char **workers, struct errmsg *err);

#endif
