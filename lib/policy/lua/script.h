/* script.h: loading a Lua policy. */
#ifndef NODESPEC_LUA_SCRIPT_H
#define NODESPEC_LUA_SCRIPT_H

#include "lib/policy/model.h"

/* The text of lua/workers, which the build turns into C. */
extern const char shipped_profiles[];

/* Runs a Lua file against the policy. Only the last may add hooks. */
int script_run(struct policy *policy, const char *file, const char *text, struct errmsg *err);

#endif
