#include "lib/policy/lua/hook.h"

#include "lib/policy/lua/job.h"
#include "lib/request/units.h"

#include <time.h>

#define SEED_KEY "nodespec.seed"

enum { HOOK_MAX_NOTICES = 16, HOOK_MAX_LOG_LINES = 16 };

static const struct budget hook_budget = {.milliseconds = 25, .memory = 8 << 20, .text = 256 << 10};

static int reject(lua_State *L)
{
    struct call *call = call_of(L);

    errmsg_format(call->err, STATUS_FAILED, "%.900s", sandbox_text(L, 1, "reject()"));
    call_refuse(L);
}

/* The text may hold a user's. As an errmsg it becomes one line, safe on a terminal and in a log. */
static void add_line(lua_State *L, struct words *lines, const char *text)
{
    struct errmsg safe;

    errmsg_format(&safe, 0, "%.1000s", text);
    call_add_word(L, lines, call_copy(L, safe.text));
}

static int notify(lua_State *L)
{
    struct words *notices = &call_of(L)->decision->notices;

    if (notices->count == HOOK_MAX_NOTICES)
        sandbox_fail(L, 0, "notify(): the limit is %d messages for a job", HOOK_MAX_NOTICES);
    add_line(L, notices, sandbox_text(L, 1, "notify()"));
    return 0;
}

/* A hook that logs too much is no reason to refuse the job. */
static int write_log(lua_State *L)
{
    struct words *lines = &call_of(L)->decision->log;

    if (lines->count < HOOK_MAX_LOG_LINES)
        add_line(L, lines, sandbox_text(L, 1, "log()"));
    else if (lines->count == HOOK_MAX_LOG_LINES)
        add_line(L, lines, "log(): further lines for this job are left out");
    return 0;
}

/* Argument 1, where a resource that is not set counts as 0. */
static const char *amount_text(lua_State *L, const char *what)
{
    return lua_isnil(L, 1) ? "0" : sandbox_text(L, 1, what);
}

static int push_amount(lua_State *L, uint64_t amount)
{
    lua_pushinteger(L, amount > LUA_MAXINTEGER ? LUA_MAXINTEGER : (lua_Integer)amount);
    return 1;
}

static int to_seconds(lua_State *L)
{
    struct errmsg err;
    uint64_t seconds;

    if (duration_parse(amount_text(L, "seconds()"), &seconds, &err) < 0)
        call_fail(L, "seconds()", &err);
    return push_amount(L, seconds);
}

static int to_bytes(lua_State *L)
{
    char shown[UNITS_TEXT_SIZE];
    struct errmsg err;
    uint64_t bytes;

    if (size_parse(amount_text(L, "bytes()"), &bytes, shown, &err) < 0)
        call_fail(L, "bytes()", &err);
    return push_amount(L, bytes);
}

void hook_open(lua_State *L)
{
    static const luaL_Reg functions[] = {{"reject", reject},  {"notify", notify},
                                         {"log", write_log},  {"seconds", to_seconds},
                                         {"bytes", to_bytes}, {NULL, NULL}};

    hook_job_open(L);
    lua_pushglobaltable(L);
    sandbox_add_functions(L, functions);
    /* Kept apart, as the policy is free to change the table math. */
    lua_getfield(L, -1, "math");
    lua_getfield(L, -1, "randomseed");
    lua_setfield(L, LUA_REGISTRYINDEX, SEED_KEY);
}

/* "return false" is surely meant to refuse the job, so it must not accept it. */
static void check_result(lua_State *L)
{
    if (lua_isnil(L, -1) || (lua_isboolean(L, -1) && lua_toboolean(L, -1)))
        return;
    sandbox_fail(L, 0,
                 "the hook returned a %s; return nothing to accept the job, or reject(\"why\")",
                 luaL_typename(L, -1));
}

static int run_hooks(lua_State *L)
{
    /* Every job starts from the same state, and would otherwise draw the same numbers. */
    lua_getfield(L, LUA_REGISTRYINDEX, SEED_KEY);
    lua_pushinteger(L, call_of(L)->seed);
    lua_call(L, 1, 0);
    lua_getfield(L, LUA_REGISTRYINDEX, HOOKS_KEY);
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) != LUA_TNIL; i++) {
        hook_job_push(L);
        lua_call(L, 1, 1);
        check_result(L);
        lua_pop(L, 1);
    }
    return 0;
}

int hook_run(struct policy *policy, struct pool *pool, const struct submitter *who,
             struct request *request, bool queue_was_named, struct decision *decision,
             struct errmsg *err)
{
    struct call call = {.pool = pool,
                        .who = who,
                        .request = request,
                        .decision = decision,
                        .err = err,
                        .queue_was_named = queue_was_named};
    struct errmsg fault;
    struct timespec now;
    int result;

    clock_gettime(CLOCK_MONOTONIC, &now);
    call.seed = now.tv_sec * 1000000000LL + now.tv_nsec;
    result = sandbox_run(policy->sandbox, policy->file, &hook_budget, run_hooks, &call, &fault);
    pool_release(&call.shape_pool);
    if (result == 0)
        return call.refused ? -1 : 0;
    decision->hook_failed = true;
    return errmsg_set(err, STATUS_FAILED,
                      "the site's policy failed on this job (%.850s); tell an administrator",
                      fault.text);
}
