/* hook.h: running a policy's on_submit functions on a job. */
#ifndef NODESPEC_LUA_HOOK_H
#define NODESPEC_LUA_HOOK_H

#include "lib/policy/decision.h"
#include "lib/policy/model.h"

/* The registry's list of hooks. */
#define HOOKS_KEY "nodespec.hooks"

/* Adds what hooks call to a state's globals. */
void hook_open(lua_State *L);
/* Runs the hooks on a request whose queue is set. They may change its queue, account and resources.
 */
int hook_run(struct policy *policy, struct pool *pool, const struct submitter *who,
             struct request *request, bool queue_was_named, struct decision *decision,
             struct errmsg *err);

#endif
