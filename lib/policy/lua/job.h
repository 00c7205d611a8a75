/* job.h: the job as a hook sees it. lua/nodespec.meta.lua declares it. */
#ifndef NODESPEC_LUA_JOB_H
#define NODESPEC_LUA_JOB_H

#include "lib/policy/lua/call.h"

/* Makes the objects, once, while the policy loads. They hold nothing, and read the current call. */
void hook_job_open(lua_State *L);
void hook_job_push(lua_State *L);

#endif
