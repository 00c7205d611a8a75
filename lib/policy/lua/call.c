#include "lib/policy/lua/call.h"

struct call *call_of(lua_State *L)
{
    if (!sandbox_is_frozen(L))
        sandbox_fail(L, 0, "there is no job here; move this into on_submit(function(job) ... end)");
    return sandbox_context(L);
}

void call_refuse(lua_State *L)
{
    call_of(L)->refused = true;
    sandbox_finish(L);
}

void call_fail(lua_State *L, const char *what, const struct errmsg *err)
{
    sandbox_fail(L, 0, "%s: %s", what, err->text);
}

const char *call_copy(lua_State *L, const char *text)
{
    const char *copy = pool_strdup(call_of(L)->pool, text);

    if (!copy)
        sandbox_fail(L, 0, "out of memory");
    return copy;
}

void call_add_word(lua_State *L, struct words *words, const char *word)
{
    if (words_add(words, call_of(L)->pool, word) < 0)
        sandbox_fail(L, 0, "out of memory");
}
