/* hook.c: the job as a hook sees it. lua/nodespec.meta.lua declares it. */
#include "lib/policy/lua/hook.h"

#include "lib/formats/environment.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <string.h>
#include <time.h>

#define JOB_KEY "nodespec.job"
#define RESOURCES_KEY "nodespec.resources"
#define VARIABLES_KEY "nodespec.variables"
#define SEED_KEY "nodespec.seed"

enum { HOOK_MAX_NOTICES = 16, HOOK_MAX_VARIABLES = 256, HOOK_MAX_VALUE = 32768 };

static const struct budget hook_budget = {.milliseconds = 25, .memory = 8 << 20, .text = 256 << 10};

struct call {
    struct pool *pool;
    const struct submitter *who;
    struct request *request;
    struct decision *decision;
    struct errmsg *err;
    lua_Integer seed;
    bool refused;
    struct pool shape_pool;
    struct shape shape; /* has no parts until it is asked for */
};

static struct call *call_of(lua_State *L)
{
    if (!sandbox_is_frozen(L))
        sandbox_fail(L, 0, "there is no job here; move this into on_submit(function(job) ... end)");
    return sandbox_context(L);
}

static _Noreturn void fail_with(lua_State *L, const char *what, const struct errmsg *err)
{
    sandbox_fail(L, 0, "%s: %s", what, err->text);
}

static void *need(lua_State *L, void *pointer)
{
    if (!pointer)
        sandbox_fail(L, 0, "out of memory");
    return pointer;
}

static void add_word(lua_State *L, struct words *words, const char *word)
{
    if (words_add(words, call_of(L)->pool, word) < 0)
        need(L, NULL);
}

static _Noreturn void refuse(lua_State *L)
{
    call_of(L)->refused = true;
    sandbox_finish(L);
}

static const struct shape *shape_of(lua_State *L)
{
    struct call *call = call_of(L);

    if (call->shape.parts)
        return &call->shape;
    pool_release(&call->shape_pool);
    if (shape_from_resources(&call->shape_pool, &call->request->resources, &call->shape,
                             call->err) < 0)
        refuse(L);
    return &call->shape;
}

static void push_words(lua_State *L, const struct words *words)
{
    lua_createtable(L, (int)words->count, 0);
    for (size_t i = 0; i < words->count; i++) {
        lua_pushstring(L, words->item[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void put_number(lua_State *L, const char *key, uint32_t number)
{
    lua_pushinteger(L, number);
    lua_setfield(L, -2, key);
}

static int unknown_part_key(lua_State *L)
{
    sandbox_fail(L, 0, "chunk.%.80s: unknown key; a chunk has count, ppn, gpus and properties",
                 sandbox_text(L, 2, "key"));
}

static void push_parts(lua_State *L)
{
    static const luaL_Reg strict[] = {{"__index", unknown_part_key}, {NULL, NULL}};
    const struct shape *shape = shape_of(L);

    lua_newtable(L);
    sandbox_add_functions(L, strict);
    lua_createtable(L, (int)shape->count, 0);
    for (size_t i = 0; i < shape->count; i++) {
        lua_createtable(L, 0, 4);
        put_number(L, "count", shape->parts[i].count);
        put_number(L, "ppn", shape->parts[i].cpus);
        put_number(L, "gpus", shape->parts[i].gpus);
        push_words(L, &shape->parts[i].words);
        lua_setfield(L, -2, "properties");
        lua_pushvalue(L, -3);
        lua_setmetatable(L, -2);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int in_group(lua_State *L)
{
    const char *name = sandbox_text(L, 2, "job:in_group()");

    lua_pushboolean(L, words_has(&call_of(L)->who->groups, name));
    return 1;
}

enum field {
    JOB_USER,
    JOB_GROUPS,
    JOB_IN_GROUP,
    JOB_ACCOUNT,
    JOB_QUEUE,
    JOB_NAME,
    JOB_RESOURCES,
    JOB_VARIABLES,
    JOB_PARTS,
    JOB_SLOTS,
    JOB_ARRAY_SIZE,
    JOB_INTERACTIVE,
    JOB_FIELDS
};

static enum field find_field(lua_State *L)
{
    static const char *const names[JOB_FIELDS] = {"user",   "groups", "in_group",   "account",
                                                  "queue",  "name",   "resources",  "variables",
                                                  "chunks", "slots",  "array_size", "interactive"};
    struct nearest nearest = {.word = lua_isstring(L, 2) ? lua_tostring(L, 2) : "?"};
    struct errmsg unknown;

    for (enum field field = 0; field < JOB_FIELDS; field++)
        if (strcmp(names[field], nearest.word) == 0)
            return field;
    if (resource_find(nearest.word, &unknown) >= 0)
        sandbox_fail(L, 0, "job.%s: is a resource; write job.resources.%s", nearest.word,
                     nearest.word);
    for (enum field field = 0; field < JOB_FIELDS; field++)
        nearest_offer(&nearest, names[field]);
    sandbox_fail(L, 0, "job.%.80s: unknown key%s; nodespec.lua(5) lists the keys", nearest.word,
                 nearest.hint);
}

static int get_field(lua_State *L)
{
    const struct call *call = call_of(L);
    const struct request *request = call->request;
    const char *texts[JOB_FIELDS] = {[JOB_USER] = call->who->user,
                                     [JOB_ACCOUNT] = request->account,
                                     [JOB_QUEUE] = request->queue,
                                     [JOB_NAME] = request->name ? request->name : ""};
    enum field field = find_field(L);

    switch (field) {
    case JOB_GROUPS:
        push_words(L, &call->who->groups);
        break;
    case JOB_IN_GROUP:
        lua_pushnil(L);
        sandbox_push_function(L, in_group);
        break;
    case JOB_RESOURCES:
    case JOB_VARIABLES:
        lua_getfield(L, LUA_REGISTRYINDEX, field == JOB_RESOURCES ? RESOURCES_KEY : VARIABLES_KEY);
        break;
    case JOB_PARTS:
        push_parts(L);
        break;
    case JOB_SLOTS:
        lua_pushinteger(L, (lua_Integer)shape_of(L)->slots);
        break;
    case JOB_ARRAY_SIZE:
        lua_pushinteger(L, request->array_size);
        break;
    case JOB_INTERACTIVE:
        lua_pushboolean(L, request->submitted_by == BY_INTERACTIVE);
        break;
    default:
        lua_pushstring(L, texts[field]);
    }
    return 1;
}

static int set_field(lua_State *L)
{
    struct call *call = call_of(L);

    if (find_field(L) != JOB_QUEUE)
        sandbox_fail(L, 0,
                     "job.%s: cannot be set; a hook sets job.queue, job.resources.NAME and "
                     "job.variables.NAME",
                     lua_tostring(L, 2));
    call->request->queue = need(L, pool_strdup(call->pool, sandbox_text(L, 3, "job.queue")));
    call->decision->queue_line = sandbox_line(L);
    return 0;
}

static enum resource_id find_resource(lua_State *L)
{
    struct errmsg err;
    int id = resource_find_for_job(lua_isstring(L, 2) ? lua_tostring(L, 2) : "?", &err);

    if (id < 0)
        fail_with(L, "job.resources", &err);
    return id;
}

static int get_resource(lua_State *L)
{
    lua_pushstring(L, call_of(L)->request->resources.item[find_resource(L)].text);
    return 1;
}

static int set_resource(lua_State *L)
{
    struct call *call = call_of(L);
    struct resources *set = &call->request->resources;
    enum resource_id id = find_resource(L);
    struct resource *rival = &set->item[id == RES_MEM ? RES_PMEM : RES_MEM];
    struct errmsg err;

    call->shape.parts = NULL;
    set->item[id] = (struct resource){0};
    if (lua_isnil(L, 3))
        return 0;
    if (resource_is(id, RESOURCE_SHAPE))
        resources_clear_shape(set);
    if ((id == RES_MEM || id == RES_PMEM) && resource_is_default(rival))
        *rival = (struct resource){0};
    if (resources_set(set, call->pool, id, sandbox_text(L, 3, resource_name(id)),
                      (struct origin){ORIGIN_HOOK, sandbox_line(L)}, &err) < 0)
        fail_with(L, "job.resources", &err);
    return 0;
}

static int next_resource(lua_State *L)
{
    const struct resources *set = &call_of(L)->request->resources;

    for (enum resource_id id = lua_isnil(L, 2) ? 0 : find_resource(L) + 1; id < RES_COUNT; id++) {
        if (set->item[id].text) {
            lua_pushstring(L, resource_name(id));
            lua_pushstring(L, set->item[id].text);
            return 2;
        }
    }
    return 0;
}

static int list_resources(lua_State *L)
{
    lua_pushnil(L);
    sandbox_push_function(L, next_resource);
    return 1;
}

/* The position of the variable named by argument 2, which is past the last if it is not set. */
static size_t find_variable(lua_State *L, const struct words *variables)
{
    const char *name = sandbox_text(L, 2, "job.variables");
    size_t length = text_identifier(name), i = 0;

    if (!length || name[length] || length > 255 || text_after(name, ENV_PREFIX))
        sandbox_fail(L, 0, "job.variables: \"%.80s\" cannot name a variable", name);
    while (i < variables->count &&
           (strncmp(variables->item[i], name, length) != 0 || variables->item[i][length] != '='))
        i++;
    return i;
}

static int get_variable(lua_State *L)
{
    const struct words *variables = &call_of(L)->decision->variables;
    size_t i = find_variable(L, variables);

    lua_pushstring(L, i < variables->count ? strchr(variables->item[i], '=') + 1 : NULL);
    return 1;
}

static int set_variable(lua_State *L)
{
    struct call *call = call_of(L);
    struct words *variables = &call->decision->variables;
    size_t i = find_variable(L, variables);
    const char *name = lua_tostring(L, 2), *value = sandbox_text(L, 3, name), *entry;

    if (i >= HOOK_MAX_VARIABLES || strlen(value) > HOOK_MAX_VALUE)
        sandbox_fail(L, 0, "job.variables.%s: the limit is %d variables of %d bytes", name,
                     HOOK_MAX_VARIABLES, HOOK_MAX_VALUE);
    entry = need(L, pool_printf(call->pool, "%s=%s", name, value));
    if (i < variables->count)
        variables->item[i] = entry;
    else
        add_word(L, variables, entry);
    return 0;
}

static int reject(lua_State *L)
{
    struct call *call = call_of(L);

    errmsg_format(call->err, STATUS_FAILED, "%.900s", sandbox_text(L, 1, "reject()"));
    refuse(L);
}

static int notify(lua_State *L)
{
    struct call *call = call_of(L);
    struct errmsg notice;

    if (call->decision->notices.count == HOOK_MAX_NOTICES)
        sandbox_fail(L, 0, "notify(): the limit is %d messages for a job", HOOK_MAX_NOTICES);
    errmsg_format(&notice, 0, "%.1000s", sandbox_text(L, 1, "notify()"));
    add_word(L, &call->decision->notices, pool_strdup(call->pool, notice.text));
    return 0;
}

static int push_amount(lua_State *L, bool is_size)
{
    const char *what = is_size ? "bytes()" : "seconds()", *text;
    char shown[UNITS_TEXT_SIZE];
    struct errmsg err;
    uint64_t amount = 0;

    text = lua_isnil(L, 1) ? "0" : sandbox_text(L, 1, what);
    if ((is_size ? size_parse(text, &amount, shown, &err) : duration_parse(text, &amount, &err)) <
        0)
        fail_with(L, what, &err);
    lua_pushinteger(L, amount > LUA_MAXINTEGER ? LUA_MAXINTEGER : (lua_Integer)amount);
    return 1;
}

static int to_seconds(lua_State *L)
{
    return push_amount(L, false);
}

static int to_bytes(lua_State *L)
{
    return push_amount(L, true);
}

/* Userdata, unlike a table, gives rawset() nothing to go around. */
static void add_view(lua_State *L, const char *key, const luaL_Reg *methods)
{
    lua_newuserdatauv(L, 0, 0);
    lua_newtable(L);
    sandbox_add_functions(L, methods);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
    lua_setfield(L, LUA_REGISTRYINDEX, key);
}

void hook_open(lua_State *L)
{
    static const luaL_Reg job[] = {{"__index", get_field}, {"__newindex", set_field}, {NULL, NULL}};
    static const luaL_Reg resources[] = {{"__index", get_resource},
                                         {"__newindex", set_resource},
                                         {"__pairs", list_resources},
                                         {NULL, NULL}};
    static const luaL_Reg variables[] = {
        {"__index", get_variable}, {"__newindex", set_variable}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"reject", reject},
                                         {"notify", notify},
                                         {"seconds", to_seconds},
                                         {"bytes", to_bytes},
                                         {NULL, NULL}};

    add_view(L, JOB_KEY, job);
    add_view(L, RESOURCES_KEY, resources);
    add_view(L, VARIABLES_KEY, variables);
    lua_pushglobaltable(L);
    sandbox_add_functions(L, functions);
    lua_getfield(L, -1, "math");
    lua_getfield(L, -1, "randomseed");
    lua_setfield(L, LUA_REGISTRYINDEX, SEED_KEY);
}

static int run_hooks(lua_State *L)
{
    /* Every job starts from the same state, and would otherwise draw the same numbers. */
    lua_getfield(L, LUA_REGISTRYINDEX, SEED_KEY);
    lua_pushinteger(L, call_of(L)->seed);
    lua_call(L, 1, 0);
    lua_getfield(L, LUA_REGISTRYINDEX, HOOKS_KEY);
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) != LUA_TNIL; i++) {
        lua_getfield(L, LUA_REGISTRYINDEX, JOB_KEY);
        lua_call(L, 1, 1);
        if (!lua_isnil(L, -1) && !(lua_isboolean(L, -1) && lua_toboolean(L, -1)))
            sandbox_fail(L, 0,
                         "the hook returned a %s; return nothing to accept the job, or "
                         "reject(\"why\")",
                         luaL_typename(L, -1));
        lua_pop(L, 1);
    }
    return 0;
}

int hook_run(struct policy *policy, struct pool *pool, const struct submitter *who,
             struct request *request, struct decision *decision, struct errmsg *err)
{
    struct call call = {
        .pool = pool, .who = who, .request = request, .decision = decision, .err = err};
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
