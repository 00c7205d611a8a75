#include "lib/policy/lua/job.h"

#include "lib/formats/environment.h"
#include "lib/policy/queue.h"
#include "lib/util/text.h"

#include <string.h>

/* In the registry. */
#define JOB_KEY "nodespec.job"
#define RESOURCES_KEY "nodespec.resources"
#define VARIABLES_KEY "nodespec.variables"
#define ORIGINS_KEY "nodespec.origins"
#define SCRIPT_KEY "nodespec.script"

enum {
    HOOK_MAX_VARIABLES = 256,
    HOOK_MAX_VALUE = 32768,
    HOOK_MAX_ACCOUNT = 255,
    HOOK_MAX_SCRIPT = 256 << 10, /* a few searches of this much fit in a hook's time */
};

/* The key that __index or __newindex was called with. */
static const char *key_of(lua_State *L)
{
    return lua_isstring(L, 2) ? lua_tostring(L, 2) : "?";
}

static const struct shape *shape_of(lua_State *L)
{
    struct call *call = call_of(L);

    if (call->shape.parts)
        return &call->shape;
    pool_release(&call->shape_pool);
    if (shape_from_resources(&call->shape_pool, &call->request->resources, &call->shape,
                             call->err) < 0)
        call_refuse(L);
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
    sandbox_fail(L, 0, "chunk.%.80s: unknown key; a part has count, ppn, gpus and properties",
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

static void push_user(lua_State *L)
{
    lua_pushstring(L, call_of(L)->who->user);
}

static void push_groups(lua_State *L)
{
    push_words(L, &call_of(L)->who->groups);
}

static void push_in_group(lua_State *L)
{
    lua_pushnil(L);
    sandbox_push_function(L, in_group);
}

static void push_slots(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)shape_of(L)->slots);
}

static void push_array_size(lua_State *L)
{
    lua_pushinteger(L, call_of(L)->request->array_size);
}

static void push_interactive(lua_State *L)
{
    lua_pushboolean(L, call_of(L)->request->submitted_by == BY_INTERACTIVE);
}

static void push_or_empty(lua_State *L, const char *text)
{
    lua_pushstring(L, text ? text : "");
}

static void push_name(lua_State *L)
{
    push_or_empty(L, call_of(L)->request->name);
}

static void push_work_dir(lua_State *L)
{
    push_or_empty(L, call_of(L)->request->work_folder);
}

static void push_mail(lua_State *L)
{
    lua_pushstring(L, call_of(L)->request->mail_users);
}

static void push_mail_points(lua_State *L)
{
    lua_pushstring(L, call_of(L)->request->attributes.text[ATTR_MAIL_POINTS]);
}

/* Copied into Lua once for each job, and only if a hook asks for it. */
static void push_script(lua_State *L)
{
    const char *script = call_of(L)->request->script;

    if (lua_getfield(L, LUA_REGISTRYINDEX, SCRIPT_KEY) != LUA_TNIL)
        return;
    if (!script)
        script = "";
    lua_pushlstring(L, script, strnlen(script, HOOK_MAX_SCRIPT));
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, SCRIPT_KEY);
}

static void push_script_size(lua_State *L)
{
    const char *script = call_of(L)->request->script;

    lua_pushinteger(L, script ? (lua_Integer)strlen(script) : 0);
}

static void push_account(lua_State *L)
{
    lua_pushstring(L, call_of(L)->request->account);
}

static bool can_name_account(const char *text)
{
    if (!*text || strlen(text) > HOOK_MAX_ACCOUNT)
        return false;
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            return false;
    return true;
}

static void set_account(lua_State *L)
{
    struct call *call = call_of(L);
    const char *account = NULL;

    if (!lua_isnil(L, 3)) {
        account = sandbox_text(L, 3, "job.account");
        if (!can_name_account(account))
            sandbox_fail(L, 0, "job.account: \"%.80s\" cannot name an account; use nil for none",
                         account);
    }
    /* "job.account = job.account or ..." leaves the user's own account the user's. */
    if (text_equal(account, call->request->account))
        return;
    call->request->account = account ? call_copy(L, account) : NULL;
    call->decision->account_line = account ? sandbox_line(L) : 0;
}

static void push_queue(lua_State *L)
{
    lua_pushstring(L, call_of(L)->request->queue);
}

static void set_queue(lua_State *L)
{
    struct call *call = call_of(L);

    call->request->queue = call_copy(L, sandbox_text(L, 3, "job.queue"));
    call->decision->queue_line = sandbox_line(L);
}

static const struct job_field {
    const char *name;
    void (*push)(lua_State *L);
    void (*set)(lua_State *L); /* from argument 3; NULL if the field cannot be set */
    const char *view;          /* in place of push: the registry's key of an object */
} fields[] = {
    {"user", .push = push_user},
    {"groups", .push = push_groups},
    {"in_group", .push = push_in_group},
    {"account", .push = push_account, .set = set_account},
    {"queue", .push = push_queue, .set = set_queue},
    {"name", .push = push_name},
    {"resources", .view = RESOURCES_KEY},
    {"variables", .view = VARIABLES_KEY},
    {"origin", .view = ORIGINS_KEY},
    {"chunks", .push = push_parts},
    {"slots", .push = push_slots},
    {"array_size", .push = push_array_size},
    {"interactive", .push = push_interactive},
    {"work_dir", .push = push_work_dir},
    {"script", .push = push_script},
    {"script_size", .push = push_script_size},
    {"mail", .push = push_mail},
    {"mail_points", .push = push_mail_points},
};

static const struct job_field *find_field(lua_State *L)
{
    struct nearest nearest = {.word = key_of(L)};
    struct errmsg unknown;

    for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
        if (strcmp(fields[i].name, nearest.word) == 0)
            return &fields[i];
    if (resource_find(nearest.word, &unknown) >= 0)
        sandbox_fail(L, 0, "job.%s: is a resource; write job.resources.%s", nearest.word,
                     nearest.word);
    for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
        nearest_offer(&nearest, fields[i].name);
    sandbox_fail(L, 0, "job.%.80s: unknown key%s; nodespec.lua(5) lists the keys", nearest.word,
                 nearest.hint);
}

static int get_field(lua_State *L)
{
    const struct job_field *field = find_field(L);

    if (field->view)
        lua_getfield(L, LUA_REGISTRYINDEX, field->view);
    else
        field->push(L);
    return 1;
}

static int set_field(lua_State *L)
{
    const struct job_field *field = find_field(L);

    if (!field->set)
        sandbox_fail(L, 0,
                     "job.%s: cannot be set; a hook sets job.queue, job.account, "
                     "job.resources.NAME and job.variables.NAME",
                     field->name);
    field->set(L);
    return 0;
}

static enum resource_id find_resource(lua_State *L, const char *what)
{
    struct errmsg err;
    int id = resource_find_for_job(key_of(L), &err);

    if (id < 0)
        call_fail(L, what, &err);
    return id;
}

static int get_resource(lua_State *L)
{
    lua_pushstring(L, call_of(L)->request->resources.item[find_resource(L, "job.resources")].text);
    return 1;
}

/* mem and pmem are two ways to ask for one thing, so a hook's replaces a default of the other. */
static void drop_default_memory(struct resources *set, enum resource_id id)
{
    struct resource *other = &set->item[id == RES_MEM ? RES_PMEM : RES_MEM];

    if (resource_is_default(other))
        *other = (struct resource){0};
}

static int set_resource(lua_State *L)
{
    struct call *call = call_of(L);
    struct resources *set = &call->request->resources;
    enum resource_id id = find_resource(L, "job.resources");
    struct origin origin = {ORIGIN_HOOK, sandbox_line(L)};
    struct errmsg err;

    call->shape.parts = NULL;
    set->item[id] = (struct resource){0};
    if (lua_isnil(L, 3))
        return 0;
    if (resource_is(id, RESOURCE_SHAPE))
        resources_clear_shape(set);
    if (id == RES_MEM || id == RES_PMEM)
        drop_default_memory(set, id);
    if (resources_set(set, call->pool, id, sandbox_text(L, 3, resource_name(id)), origin, &err) < 0)
        call_fail(L, "job.resources", &err);
    return 0;
}

static int next_resource(lua_State *L)
{
    const struct resources *set = &call_of(L)->request->resources;
    enum resource_id first = lua_isnil(L, 2) ? 0 : find_resource(L, "job.resources") + 1;

    for (enum resource_id id = first; id < RES_COUNT; id++) {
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

static const char *origin_of_resource(const struct resource *resource)
{
    if (!resource->text)
        return NULL;
    if (resource->origin.kind == ORIGIN_HOOK)
        return "hook";
    return resource_is_default(resource) ? "default" : "user";
}

static const char *origin_of_queue(const struct call *call)
{
    if (call->decision->queue_line)
        return "hook";
    return call->queue_was_named ? "user" : "default";
}

static const char *origin_of_account(const struct call *call)
{
    if (!call->request->account)
        return NULL;
    return call->decision->account_line ? "hook" : "user";
}

static int get_origin(lua_State *L)
{
    const struct call *call = call_of(L);
    const char *origin;

    if (strcmp(key_of(L), "queue") == 0)
        origin = origin_of_queue(call);
    else if (strcmp(key_of(L), "account") == 0)
        origin = origin_of_account(call);
    else
        origin = origin_of_resource(&call->request->resources.item[find_resource(L, "job.origin")]);
    lua_pushstring(L, origin);
    return 1;
}

static int set_origin(lua_State *L)
{
    sandbox_fail(L, 0, "job.origin.%.80s: cannot be set; set the value itself", key_of(L));
}

/* The position of the variable named by argument 2, which is past the last if it is not set. */
static size_t find_variable(lua_State *L, const struct words *variables)
{
    const char *name = sandbox_text(L, 2, "job.variables");
    size_t length = text_identifier(name), i = 0;

    if (!length || name[length] || length > 255 || text_after(name, ENV_PREFIX))
        sandbox_fail(L, 0, "job.variables: \"%.80s\" cannot name a variable", name);
    while (i < variables->count && !text_find_variable(&variables->item[i], 1, name))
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
    entry = pool_printf(call->pool, "%s=%s", name, value);
    if (!entry)
        sandbox_fail(L, 0, "out of memory");
    if (i < variables->count)
        variables->item[i] = entry;
    else
        call_add_word(L, variables, entry);
    return 0;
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

void hook_job_open(lua_State *L)
{
    static const luaL_Reg job[] = {{"__index", get_field}, {"__newindex", set_field}, {NULL, NULL}};
    static const luaL_Reg resources[] = {{"__index", get_resource},
                                         {"__newindex", set_resource},
                                         {"__pairs", list_resources},
                                         {NULL, NULL}};
    static const luaL_Reg variables[] = {
        {"__index", get_variable}, {"__newindex", set_variable}, {NULL, NULL}};
    static const luaL_Reg origins[] = {
        {"__index", get_origin}, {"__newindex", set_origin}, {NULL, NULL}};

    add_view(L, JOB_KEY, job);
    add_view(L, RESOURCES_KEY, resources);
    add_view(L, VARIABLES_KEY, variables);
    add_view(L, ORIGINS_KEY, origins);
}

void hook_job_push(lua_State *L)
{
    lua_getfield(L, LUA_REGISTRYINDEX, JOB_KEY);
}
