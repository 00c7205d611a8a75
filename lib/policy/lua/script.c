/* script.c: what a Lua policy calls while it loads. lua/nodespec.meta.lua declares it. */
#include "lib/policy/lua/script.h"

#include "lib/formats/profile.h"
#include "lib/policy/files.h"
#include "lib/policy/lua/hook.h"
#include "lib/policy/setting.h"
#include "lib/util/text.h"

#include <string.h>

#define DEFINED_KEY "nodespec.defined"

static const struct budget load_budget = {
    .milliseconds = 500, .memory = 16 << 20, .text = POLICY_MAX_FILE};

struct script {
    struct policy *policy;
    const char *chunk_name, *text;
    json_object *profile; /* while one is being read */
    struct errmsg err;
};

/* Every function here starts with this. */
static struct script *script_of(lua_State *L)
{
    if (sandbox_is_frozen(L))
        sandbox_fail(L, 0, "a hook cannot define anything; move this out of the hook");
    return sandbox_context(L);
}

/* Whether "key =" stands at this place of the text. */
static bool assigns_key(const char *text, const char *at, const char *key)
{
    bool inside_word = at > text && strchr(TEXT_LETTERS TEXT_DIGITS "_", at[-1]);
    const char *rest = text_after(at, key);

    if (inside_word || !rest)
        return false;
    /* It may be written as ["key"] = too. */
    return rest[strspn(rest, TEXT_BLANKS "\"']")] == '=';
}

/* Lua knows only the line where a table starts, so the key is looked for from there on. */
static unsigned line_of_key(lua_State *L, const char *key)
{
    const char *text = script_of(L)->text;
    unsigned first = sandbox_line(L), line = 1;

    /* The clock cannot stop this search, so a long key gets none. */
    if (!*key || strlen(key) > 255)
        return first;
    for (const char *at = text; *at; at++) {
        if (line >= first && assigns_key(text, at, key))
            return line;
        if (*at == '\n')
            line++;
    }
    return first;
}

static _Noreturn void fail_at_key(lua_State *L, const char *holder, const char *key)
{
    sandbox_fail(L, line_of_key(L, key), "%.80s: %s", holder, script_of(L)->err.text);
}

static _Noreturn void unknown_key(lua_State *L, const char *holder, const struct nearest *nearest)
{
    errmsg_format(&script_of(L)->err, STATUS_FAILED,
                  "%.80s: unknown key%s; nodespec.lua(5) lists the keys", nearest->word,
                  nearest->hint);
    fail_at_key(L, holder, nearest->word);
}

static void need_table(lua_State *L, const char *what)
{
    if (!lua_istable(L, -1))
        sandbox_fail(L, line_of_key(L, what), "%.80s: must be a table in { }, not %s", what,
                     luaL_typename(L, -1));
}

static const char *step(lua_State *L, const char *what)
{
    if (!lua_next(L, -2))
        return NULL;
    if (lua_type(L, -2) != LUA_TSTRING)
        sandbox_fail(L, 0, "%.80s: has a value with no key; write key = value", what);
    return sandbox_text(L, -2, what);
}

/* These two walk the table on top of the stack, and leave the key's value on top. */
static const char *first_key(lua_State *L, const char *what)
{
    need_table(L, what);
    lua_pushnil(L);
    return step(L, what);
}

static const char *next_key(lua_State *L, const char *what)
{
    lua_pop(L, 1);
    return step(L, what);
}

static void add_text(lua_State *L, struct words *words, const char *text)
{
    struct pool *pool = &script_of(L)->policy->pool;

    if (words_add(words, pool, pool_strdup(pool, text)) < 0)
        sandbox_fail(L, 0, "out of memory");
}

/* Adds the value on top of the stack, which is one item or a list of them. */
static void add_items(lua_State *L, struct words *items, const char *what)
{
    lua_Integer count = 0;

    if (lua_isboolean(L, -1)) {
        add_text(L, items, lua_toboolean(L, -1) ? "true" : "false");
        return;
    }
    if (!lua_istable(L, -1)) {
        add_text(L, items, sandbox_text(L, -1, what));
        return;
    }
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        count++;
    for (lua_Integer i = 1; i <= count; i++) {
        if (lua_rawgeti(L, -1, i) == LUA_TNIL)
            sandbox_fail(L, line_of_key(L, what), "%.80s: must be a list like { \"a\", \"b\" }",
                         what);
        add_text(L, items, sandbox_text(L, -1, what));
        lua_pop(L, 1);
    }
}

static enum scope scope_of(lua_State *L, const struct queue *queue)
{
    return queue == &script_of(L)->policy->server ? SCOPE_SERVER : SCOPE_QUEUE;
}

static void set_value(lua_State *L, struct queue *queue, struct value value, const char *key)
{
    struct script *script = script_of(L);

    if (lua_isboolean(L, -1) && value.setting->kind != SETTING_FLAG)
        sandbox_fail(L, 0, "%.80s: must be a string, not boolean", key);
    value.line = sandbox_line(L);
    add_items(L, &value.items, key);
    if (setting_apply(queue, scope_of(L, queue), &script->policy->pool, &value, &script->err) < 0)
        fail_at_key(L, value.setting->key, key);
}

static void set_resources(lua_State *L, struct queue *queue, const struct queue_setting *setting)
{
    bool reshaped = false;

    for (const char *key = first_key(L, setting->key); key; key = next_key(L, setting->key)) {
        int id = setting_resource(setting, key, &script_of(L)->err);

        if (id < 0)
            fail_at_key(L, setting->key, key);
        /* A shape here replaces the whole of one from qmgr. */
        if (setting->kind == SETTING_DEFAULTS && resource_is(id, RESOURCE_SHAPE) && !reshaped) {
            resources_clear_shape(&queue->defaults);
            reshaped = true;
        }
        set_value(L, queue, (struct value){.setting = setting, .resource = id}, key);
    }
    if (reshaped && queue_check_default_shape(queue, &script_of(L)->err) < 0)
        fail_at_key(L, setting->key, setting->key);
}

static const struct queue_setting *find_key(lua_State *L, enum scope scope, const char *key)
{
    struct nearest nearest = {.word = key};
    const struct queue_setting *setting;

    for (setting = setting_at(0); setting; setting = setting_after(setting)) {
        if (!(setting->scope & scope) || !setting->key)
            continue;
        if (strcmp(setting->key, key) == 0)
            return setting;
        nearest_offer(&nearest, setting->key);
    }
    unknown_key(L, scope == SCOPE_QUEUE ? "queue" : "server", &nearest);
}

static void set_all(lua_State *L, struct queue *queue, const char *what)
{
    lua_settop(L, 1);
    for (const char *key = first_key(L, what); key; key = next_key(L, what)) {
        const struct queue_setting *setting = find_key(L, scope_of(L, queue), key);
        bool *implied = setting_implied_flag(setting, queue);

        if (setting_has_resources(setting))
            set_resources(L, queue, setting);
        else
            set_value(L, queue, (struct value){.setting = setting}, key);
        if (implied)
            *implied = true;
    }
}

/* Starts `kind "name" { ... }`: pushes the function that takes the table, and returns name. */
static const char *begin_named(lua_State *L, const char *kind, lua_CFunction finish)
{
    const char *name;

    script_of(L);
    if (lua_gettop(L) != 1 || lua_type(L, 1) != LUA_TSTRING)
        sandbox_fail(L, 0, "%s: write it as %s \"name\" { ... }", kind, kind);
    name = sandbox_text(L, 1, kind);
    if (!text_is_name(name))
        sandbox_fail(L, 0, "%s \"%.80s\": use letters, digits, '_', '-' and '.'", kind, name);
    /* A table in the registry has the line of each definition, to catch a second one. */
    lua_getfield(L, LUA_REGISTRYINDEX, DEFINED_KEY);
    lua_pushfstring(L, "%s \"%s\"", kind, name);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, 2) != LUA_TNIL)
        sandbox_fail(L, 0, "%s: is already defined at line %d; keep one of them",
                     lua_tostring(L, 3), (int)lua_tointeger(L, -1));
    lua_pop(L, 1);
    lua_pushinteger(L, sandbox_line(L));
    lua_rawset(L, 2);
    lua_settop(L, 1);
    sandbox_push_function(L, finish);
    return name;
}

static struct queue *named_queue(lua_State *L, const char *name)
{
    struct script *script = script_of(L);
    struct queue *queue = model_queue(script->policy, name, &script->err);

    if (!queue)
        sandbox_fail(L, 0, "%s", script->err.text);
    return queue;
}

static int finish_queue(lua_State *L)
{
    struct queue *queue = named_queue(L, lua_tostring(L, SANDBOX_BOUND));

    set_all(L, queue, "queue");
    lua_pushliteral(L, "defaults");
    if (queue->routing && lua_rawget(L, 1) != LUA_TNIL)
        sandbox_fail(L, line_of_key(L, "defaults"),
                     "defaults: a routing queue has none; give them to its destinations");
    return 0;
}

static int define_queue(lua_State *L)
{
    named_queue(L, begin_named(L, "queue", finish_queue));
    return 1;
}

static int define_server(lua_State *L)
{
    set_all(L, &script_of(L)->policy->server, "server");
    return 0;
}

static json_object *scalar_to_json(lua_State *L, const char *key)
{
    int whole;
    lua_Integer number = lua_tointegerx(L, -1, &whole);

    if (whole && lua_type(L, -1) == LUA_TNUMBER)
        return json_object_new_int64(number);
    return json_object_new_string(sandbox_text(L, -1, key));
}

static void profile_to_json(lua_State *L, struct json_work *work, json_object *profile)
{
    for (const char *key = first_key(L, "workers"); key; key = next_key(L, "workers")) {
        json_object *value = lua_istable(L, -1) ? json_object_new_object() : scalar_to_json(L, key);

        value = json_put(work, profile, key, value);
        if (!lua_istable(L, -1))
            continue;
        for (const char *inner = first_key(L, key); inner; inner = next_key(L, key))
            json_put(work, value, inner, scalar_to_json(L, inner));
    }
}

static int finish_workers(lua_State *L)
{
    struct script *script = script_of(L);
    struct policy *policy = script->policy;
    struct json_work work = {.pool = &policy->pool};
    const char *name = lua_tostring(L, SANDBOX_BOUND), *text;

    lua_settop(L, 1);
    script->profile = json_object_new_object();
    profile_to_json(L, &work, script->profile);
    json_put_string(&work, script->profile, "name", name);
    if (!work.failed && workers_profile_check(script->profile, &script->err) < 0)
        sandbox_fail(L, 0, "workers \"%s\": %s", name, script->err.text);
    text = json_finish(&work, script->profile);
    script->profile = NULL;
    if (words_add(&policy->profiles, &policy->pool, text) < 0)
        sandbox_fail(L, 0, "out of memory");
    add_text(L, &policy->profile_names, name);
    return 0;
}

static int define_workers(lua_State *L)
{
    begin_named(L, "workers", finish_workers);
    return 1;
}

static void add_paths(lua_State *L)
{
    struct script *script = script_of(L);

    for (const char *from = first_key(L, "paths"); from; from = next_key(L, "paths"))
        if (pathmap_add(&script->policy->pathmap, &script->policy->pool, from,
                        sandbox_text(L, -1, from), &script->err) < 0)
            fail_at_key(L, "paths", from);
}

static void add_path_variables(lua_State *L)
{
    struct words *names = &script_of(L)->policy->pathmap.variables;
    size_t first = names->count;

    add_items(L, names, "variables");
    for (size_t i = first; i < names->count; i++)
        if (!*names->item[i] || names->item[i][text_identifier(names->item[i])])
            sandbox_fail(L, line_of_key(L, "variables"),
                         "variables: \"%.80s\" is not the name of a variable", names->item[i]);
}

static int define_windows(lua_State *L)
{
    script_of(L);
    lua_settop(L, 1);
    for (const char *key = first_key(L, "windows"); key; key = next_key(L, "windows")) {
        struct nearest nearest = {.word = key};

        if (strcmp(key, "paths") == 0) {
            add_paths(L);
        } else if (strcmp(key, "variables") == 0) {
            add_path_variables(L);
        } else {
            nearest_offer(&nearest, "paths");
            nearest_offer(&nearest, "variables");
            unknown_key(L, "windows", &nearest);
        }
    }
    return 0;
}

static int on_submit(lua_State *L)
{
    struct policy *policy = script_of(L)->policy;

    if (lua_gettop(L) != 1 || !lua_isfunction(L, 1))
        sandbox_fail(L, 0, "on_submit: write it as on_submit(function(job) ... end)");
    lua_getfield(L, LUA_REGISTRYINDEX, HOOKS_KEY);
    lua_insert(L, 1);
    lua_rawseti(L, 1, (lua_Integer)++policy->hook_count);
    return 0;
}

/* In a table, a name that is misspelt or lacks its quotes would be nil, and so set nothing. */
static int unknown_global(lua_State *L)
{
    static const char *const absent[] = {"os", "io", "debug", "package", "require", "load"};
    struct nearest nearest = {.word = sandbox_text(L, 2, "name")};

    for (size_t i = 0; i < ARRAY_SIZE(absent); i++)
        if (strcmp(nearest.word, absent[i]) == 0)
            return 0;
    nearest_offer(&nearest, "true");
    nearest_offer(&nearest, "false");
    lua_pushglobaltable(L);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING)
            nearest_offer(&nearest, lua_tostring(L, -2));
    sandbox_fail(L, 0, "%.80s: unknown name%s; define it first, or put it in quotes", nearest.word,
                 nearest.hint);
}

static void open_api(lua_State *L)
{
    static const luaL_Reg functions[] = {{"queue", define_queue},     {"server", define_server},
                                         {"workers", define_workers}, {"windows", define_windows},
                                         {"on_submit", on_submit},    {NULL, NULL}};

    lua_newtable(L);
    lua_setfield(L, LUA_REGISTRYINDEX, DEFINED_KEY);
    if (luaL_getsubtable(L, LUA_REGISTRYINDEX, HOOKS_KEY))
        return;
    lua_pushglobaltable(L);
    sandbox_add_functions(L, functions);
    hook_open(L);
}

static int run_file(lua_State *L)
{
    static const luaL_Reg strict[] = {{"__index", unknown_global}, {NULL, NULL}};
    const struct script *script = sandbox_context(L);

    open_api(L);
    lua_settop(L, 0);
    lua_pushglobaltable(L);
    lua_newtable(L);
    sandbox_add_functions(L, strict);
    lua_setmetatable(L, 1);
    if (luaL_loadbufferx(L, script->text, strlen(script->text), script->chunk_name, "t") != LUA_OK)
        return lua_error(L);
    lua_call(L, 0, 0);
    lua_pushnil(L);
    lua_setmetatable(L, 1);
    if (lua_getglobal(L, "default_queue") != LUA_TNIL && !script->policy->server.default_queue)
        sandbox_fail(L, 0, "default_queue: sets nothing alone; write server { default_queue = }");
    /* Hooks then start a long way from the next collection. */
    if (script->policy->hook_count)
        lua_gc(L, LUA_GCCOLLECT);
    return 0;
}

int script_run(struct policy *policy, const char *file, const char *text, struct errmsg *err)
{
    struct script script = {
        .policy = policy, .chunk_name = pool_printf(&policy->pool, "@%s", file), .text = text};
    int result;

    if (!script.chunk_name)
        return errmsg_nomem(err);
    result = sandbox_run(policy->sandbox, file, &load_budget, run_file, &script, err);
    json_object_put(script.profile);
    return result;
}
