/* model.h: the inside of a policy, for the files of this folder alone. */
#ifndef NODESPEC_MODEL_H
#define NODESPEC_MODEL_H

#include "lib/policy/lua/sandbox.h"
#include "lib/policy/policy.h"
#include "lib/util/words.h"

struct policy {
    struct pool pool;
    struct queue server;
    struct queue **queues;
    size_t queue_count, queue_capacity;
    struct pathmap pathmap;
    struct words profile_names, profiles; /* pairs; a later one replaces an earlier namesake */
    bool queue_has_workers, has_lists;
    const char *file;        /* the Lua file's name in messages */
    struct sandbox *sandbox; /* NULL once loaded, unless there are hooks */
    size_t hook_count;
};

/* The queue of that name, which starts as queue_open() if it is new. */
struct queue *model_queue(struct policy *policy, const char *name, struct errmsg *err);
/* A worker profile as JSON. For an unknown name returns NULL and fills err. */
const char *model_profile(const struct policy *policy, const char *name, struct errmsg *err);

/* The text of lua/workers, which the build turns into C. */
extern const char shipped_profiles[];

/* Runs a Lua file against the policy. Only the last may add hooks. */
int script_run(struct policy *policy, const char *file, const char *text, struct errmsg *err);

/* The registry's list of hooks. */
#define HOOKS_KEY "nodespec.hooks"

/* Adds what hooks call to a state's globals. */
void hook_open(lua_State *L);
/* Runs the hooks on a request whose queue is set. They may change its queue and resources. */
int hook_run(struct policy *policy, struct pool *pool, const struct submitter *who,
             struct request *request, struct decision *decision, struct errmsg *err);

#endif
