/* sandbox.h: a Lua state that can be stopped anywhere.
 *
 * The whole state lives in an arena and owns nothing else, so a run that breaks a budget is ended
 * by a jump straight out of Lua, which no pcall or __close sees. The wreck is never looked at: the
 * arena is dropped, or put back as it was saved. */
#ifndef NODESPEC_SANDBOX_H
#define NODESPEC_SANDBOX_H

#include "lib/util/errmsg.h"

#include <lauxlib.h>
#include <stdbool.h>

struct budget {
    long milliseconds; /* of CPU time; a run stuck inside one operation gets twice as much */
    size_t memory;     /* bytes of Lua's heap */
    size_t text;       /* bytes that sandbox_text() hands to C */
};

struct sandbox;

/* Release the result with sandbox_destroy(), which accepts NULL. */
struct sandbox *sandbox_create(struct errmsg *err);
void sandbox_destroy(struct sandbox *box);

/* Calls body in the state. Threads take turns. file names the script in messages. After a failure
 * only a frozen sandbox may run again. body can be cut off anywhere, so it calls only Lua. */
int sandbox_run(struct sandbox *box, const char *file, const struct budget *budget,
                lua_CFunction body, void *context, struct errmsg *err);
/* From now on every run starts from the state as it is now. */
int sandbox_freeze(struct sandbox *box, struct errmsg *err);

/* The rest is for use during a run. */
void *sandbox_context(lua_State *L);
bool sandbox_is_frozen(lua_State *L);
unsigned sandbox_line(lua_State *L);

/* Pushes a function for scripts to call, with the top value of the stack as SANDBOX_BOUND. The
 * clock never cuts it off, so it may call malloc(). In return it must be brief, run no Lua code
 * (raw access only), raise no Lua error, and keep what it allocates where the caller of
 * sandbox_run() can free it, as any call into Lua may end the run. */
void sandbox_push_function(lua_State *L, lua_CFunction function);
#define SANDBOX_BOUND lua_upvalueindex(1)
/* Adds such functions, with nil bound, to the table on top of the stack. */
void sandbox_add_functions(lua_State *L, const luaL_Reg *functions);

/* The string or number at index as text; anything else fails the run, naming what. */
const char *sandbox_text(lua_State *L, int index, const char *what);

/* These end the run: as a success, or as a failure at a line; 0 stands for the current one. */
_Noreturn void sandbox_finish(lua_State *L);
_Noreturn void sandbox_fail(lua_State *L, unsigned line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
