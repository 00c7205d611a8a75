/* call.h: one run of the hooks on one job, for the functions that a hook calls. */
#ifndef NODESPEC_LUA_CALL_H
#define NODESPEC_LUA_CALL_H

#include "lib/policy/decision.h"
#include "lib/policy/lua/sandbox.h"
#include "lib/policy/submitter.h"

struct call {
    struct pool *pool; /* for what the hooks leave in the request and the decision */
    const struct submitter *who;
    struct request *request;
    struct decision *decision;
    struct errmsg *err; /* why the job is refused */
    lua_Integer seed;
    bool queue_was_named; /* by the user, before any routing */
    bool refused;
    struct pool shape_pool;
    struct shape shape; /* has no parts until it is asked for */
};

/* Fails the run if the policy is still loading, when there is no job. */
struct call *call_of(lua_State *L);

/* Ends the run as a refusal of the job, whose reason is in the call's err. */
_Noreturn void call_refuse(lua_State *L);
/* Ends the run as a fault of the policy. */
_Noreturn void call_fail(lua_State *L, const char *what, const struct errmsg *err);

/* These use the call's pool, and fail the run if memory runs out. */
const char *call_copy(lua_State *L, const char *text);
void call_add_word(lua_State *L, struct words *words, const char *word);

#endif
