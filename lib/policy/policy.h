/* policy.h: a site's queues and hooks, from nodespec-queues.json and nodespec.lua. */
#ifndef NODESPEC_POLICY_H
#define NODESPEC_POLICY_H

#include "lib/plan/plan.h"
#include "lib/request/pathmap.h"

#define POLICY_LUA_FILE "nodespec.lua"
#define POLICY_QUEUES_FILE "nodespec-queues.json"

struct policy; /* threads may share one */

/* Loads the two files of a folder; either may be missing. draft, unless NULL, is the path of a Lua
 * file to read in place of the folder's. Release the result with policy_destroy(), which accepts
 * NULL. On failure returns NULL and fills err. */
struct policy *policy_load(const char *folder, const char *draft, struct errmsg *err);
void policy_destroy(struct policy *policy);

/* The server name in job ids, or NULL if the policy leaves it to ClusterName. */
const char *policy_server(const struct policy *policy);
const struct pathmap *policy_pathmap(const struct policy *policy);

struct submitter {
    const char *user;
    struct words groups;
};

/* Whether policy_apply() reads the submitter. If not, the caller need not look anyone up. */
bool policy_needs_submitter(const struct policy *policy);

/* A string that the policy does not give is NULL. */
struct decision {
    const char *queue;       /* where the job stays */
    const char *first_queue; /* where it was sent, if it was routed from there */
    const struct partition *partition;
    const char *qos, *account; /* the queue's, for a job that names none */
    struct plan_rules rules;
    bool stopped;           /* the queue is not started, so the job is held */
    const char *workers;    /* the worker profile, as a JSON object */
    struct words variables; /* NAME=value, for the job */
    struct words notices;   /* for the user */
};

/* Routing, defaults, the hook and limits, in that order. Completes request->resources and fills
 * decision. All that it adds lives in the pool, so the policy may go first; the partition is the
 * inventory's. */
int policy_apply(struct policy *policy, struct pool *pool, const struct inventory *inventory,
                 const struct submitter *who, struct request *request, struct decision *decision,
                 struct errmsg *err);

/* Finds the worker profile of a native Slurm job: the one it names, or with a NULL name the default
 * of its partition's queue. *workers is NULL if there is none, or else JSON in the pool. */
int policy_native_workers(const struct policy *policy, struct pool *pool, const char *partition,
                          const char *name, const char **workers, struct errmsg *err);

#endif
