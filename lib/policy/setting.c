#include "lib/policy/setting.h"

#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define AT(member) .offset = offsetof(struct queue, member)
#define IMPLIES(member) .implies = offsetof(struct queue, member)

/* In the order of display. */
static const struct queue_setting settings[] = {
    {"server_name", "name", SCOPE_SERVER, SETTING_NAME, AT(name)},
    {"default_queue", "default_queue", SCOPE_SERVER, SETTING_NAME, AT(default_queue)},
    {"queue_type", NULL, SCOPE_QUEUE, SETTING_CHOICE, AT(routing), .words = {"Execution", "Route"}},
    {"route_destinations", "route", SCOPE_QUEUE, SETTING_LIST, AT(route), IMPLIES(routing)},
    {"from_route_only", "route_only", SCOPE_QUEUE, SETTING_FLAG, AT(route_only)},
    {"partition", "partition", SCOPE_QUEUE, SETTING_NAME, AT(partition)},
    {"qos", "qos", SCOPE_QUEUE, SETTING_NAME, AT(qos)},
    {"account", "account", SCOPE_QUEUE, SETTING_NAME, AT(account)},
    {"resources_default", "defaults", SCOPE_BOTH, SETTING_DEFAULTS, AT(defaults)},
    {"resources_min", "min", SCOPE_BOTH, SETTING_LIMITS, AT(min)},
    {"resources_max", "max", SCOPE_BOTH, SETTING_LIMITS, AT(max)},
    {"acl_user_enable", NULL, SCOPE_BOTH, SETTING_FLAG, AT(users.enabled)},
    {"acl_users", "users", SCOPE_BOTH, SETTING_LIST, AT(users.names), IMPLIES(users.enabled)},
    {"acl_group_enable", NULL, SCOPE_BOTH, SETTING_FLAG, AT(groups.enabled)},
    {"acl_groups", "groups", SCOPE_BOTH, SETTING_LIST, AT(groups.names), IMPLIES(groups.enabled)},
    {"acl_logic_or", "users_or_groups", SCOPE_BOTH, SETTING_FLAG, AT(either_list)},
    {"disallowed_types", "disallowed_types", SCOPE_QUEUE, SETTING_LIST, AT(disallowed)},
    {"max_array_size", "max_array_size", SCOPE_BOTH, SETTING_NUMBER, AT(max_array_size)},
    {"max_job_array_size", NULL, SCOPE_SERVER, SETTING_NUMBER, AT(max_array_size)},
    {"max_queuable", NULL, SCOPE_QUEUE, SETTING_NUMBER, AT(max_queuable)},
    {"max_user_queuable", NULL, SCOPE_BOTH, SETTING_NUMBER, AT(max_user_queuable)},
    {"layout", "layout", SCOPE_QUEUE, SETTING_CHOICE, AT(rules.prefer_single),
     .words = {"auto", "single"}},
    {"place_nodes", "place_nodes", SCOPE_QUEUE, SETTING_CHOICE, AT(rules.pack_nodes),
     .words = {"exact", "packed"}},
    {"place_procs", "place_procs", SCOPE_QUEUE, SETTING_PROCS, AT(rules)},
    {"enabled", "enabled", SCOPE_QUEUE, SETTING_FLAG, AT(enabled)},
    {"started", "started", SCOPE_QUEUE, SETTING_FLAG, AT(started)},
};

const struct queue_setting *setting_at(size_t index)
{
    return index < ARRAY_SIZE(settings) ? &settings[index] : NULL;
}

bool setting_has_resources(const struct queue_setting *setting)
{
    return setting->kind == SETTING_DEFAULTS || setting->kind == SETTING_LIMITS;
}

const struct queue_setting *setting_find(enum scope scope, const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
        size_t length = strlen(settings[i].name);

        if (settings[i].scope & scope && strncasecmp(name, settings[i].name, length) == 0 &&
            (!name[length] || (name[length] == '.' && setting_has_resources(&settings[i]))))
            return &settings[i];
    }
    return NULL;
}

int setting_resource(const struct queue_setting *setting, const char *name, struct errmsg *err)
{
    int id = resource_find(name, err);

    if (id >= 0 && setting->kind == SETTING_LIMITS && !resource_is(id, RESOURCE_ORDERED))
        return errmsg_set(err, STATUS_BAD_VALUE, "%s: has no amount, so it can have no limit",
                          resource_name(id));
    return id;
}

bool *setting_implied_flag(const struct queue_setting *setting, struct queue *queue)
{
    return setting->implies ? (bool *)((char *)queue + setting->implies) : NULL;
}

static int bad_value(const char *text, const char *wanted, struct errmsg *err)
{
    return errmsg_set(err, STATUS_BAD_VALUE, "\"%.80s\" is not %s", text, wanted);
}

static int parse_flag(const char *text, bool *flag, struct errmsg *err)
{
    static const char *const words[] = {"false", "true", "f", "t", "n", "y", "no", "yes", "0", "1"};

    for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *flag = i % 2;
            return 0;
        }
    }
    return bad_value(text, "True or False", err);
}

/* Torque takes any start of a word, as in "queue_type = e". */
static int parse_choice(const char *const words[2], const char *text, bool *flag,
                        struct errmsg *err)
{
    for (size_t i = 0; *text && i < 2; i++) {
        if (strncasecmp(text, words[i], strlen(text)) == 0) {
            *flag = i;
            return 0;
        }
    }
    return errmsg_set(err, STATUS_BAD_VALUE, "\"%.80s\" is not %s or %s", text, words[0], words[1]);
}

static int parse_number(const char *text, uint32_t *number, struct errmsg *err)
{
    uint64_t wide;

    if (!text_number(text, &wide) || wide > UINT32_MAX)
        return bad_value(text, "a whole number from 0 to 4294967295", err);
    *number = (uint32_t)wide;
    return 0;
}

static int parse_name(enum scope scope, struct pool *pool, const char *text, const char **name,
                      struct errmsg *err)
{
    /* The server's two names may come as queue@server and server:port. */
    *name = pool_strndup(pool, text, strcspn(text, scope == SCOPE_SERVER ? "@:" : ""));
    if (!*name)
        return errmsg_nomem(err);
    if (!text_is_name(*name))
        return bad_value(text, "a name of letters, digits, '_', '-' and '.'", err);
    return 0;
}

static int parse_procs(const char *text, struct plan_rules *rules, struct errmsg *err)
{
    bool whole = strcasecmp(text, "whole") == 0;
    uint64_t each = 0;

    if (!whole && strcasecmp(text, "any") != 0 &&
        (!text_number(text, &each) || !each || each > SHAPE_MAX_CPUS))
        return bad_value(text, "any, whole, or the number of slots on each node", err);
    rules->procs_whole_nodes = whole;
    rules->procs_per_node = (uint32_t)each;
    return 0;
}

static int check_job_kind(const char *text, struct errmsg *err)
{
    static const char *const kinds[] = {"interactive",     "batch",        "job_array",
                                        "rerunable",       "nonrerunable", "fault_tolerant",
                                        "fault_intolerant"};

    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        if (strcmp(text, kinds[i]) == 0)
            return 0;
    return bad_value(text, "interactive, batch or job_array", err);
}

static int parse_list(struct pool *pool, const struct value *value, struct words *list,
                      struct errmsg *err)
{
    *list = (struct words){0};
    for (size_t i = 0; i < value->items.count; i++) {
        const char *item = value->items.item[i];
        /* Torque often writes a destination as queue@server. There is one server here. */
        bool is_route = value->setting->offset == offsetof(struct queue, route);

        if (!*item || strpbrk(item, ",\"\r\n"))
            return bad_value(item, "one name; list each name apart", err);
        if (value->setting->offset == offsetof(struct queue, disallowed) &&
            check_job_kind(item, err) < 0)
            return -1;
        if (words_add(list, pool, pool_strndup(pool, item, strcspn(item, is_route ? "@" : ""))) < 0)
            return errmsg_nomem(err);
    }
    return 0;
}

bool neednodes_is_nodespec(const char *text)
{
    return strspn(text, TEXT_DIGITS) || !text_only(text, TEXT_LETTERS TEXT_DIGITS "_-.:");
}

static int parse_resource(struct resources *set, enum scope scope, struct pool *pool,
                          const struct value *value, struct errmsg *err)
{
    const char *text = value->items.item[0];
    struct origin origin = {scope == SCOPE_SERVER ? ORIGIN_SERVER_DEFAULT : ORIGIN_QUEUE_DEFAULT,
                            value->line};

    return resources_set(set, pool, value->resource, text, origin, err);
}

static int parse_value(void *field, enum scope scope, struct pool *pool, const struct value *value,
                       struct errmsg *err)
{
    const struct queue_setting *setting = value->setting;

    if (setting->kind == SETTING_LIST)
        return parse_list(pool, value, field, err);
    if (value->items.count != 1)
        return errmsg_set(err, STATUS_BAD_VALUE, "takes one value");
    switch (setting->kind) {
    case SETTING_FLAG:
        return parse_flag(value->items.item[0], field, err);
    case SETTING_CHOICE:
        return parse_choice(setting->words, value->items.item[0], field, err);
    case SETTING_NUMBER:
        return parse_number(value->items.item[0], field, err);
    case SETTING_NAME:
        return parse_name(scope, pool, value->items.item[0], field, err);
    case SETTING_PROCS:
        return parse_procs(value->items.item[0], field, err);
    default:
        return parse_resource(field, scope, pool, value, err);
    }
}

int setting_apply(struct queue *queue, enum scope scope, struct pool *pool, struct value *value,
                  struct errmsg *err)
{
    if (parse_value((char *)queue + value->setting->offset, scope, pool, value, err) < 0)
        return -1;
    return setting_read(queue, pool, value) < 0 ? errmsg_nomem(err) : 0;
}

int setting_read(const struct queue *queue, struct pool *pool, struct value *value)
{
    const void *field = (const char *)queue + value->setting->offset;
    const char *text = NULL;
    uint32_t number = 0;

    value->items = (struct words){0};
    switch (value->setting->kind) {
    case SETTING_LIST:
        value->items = *(const struct words *)field;
        break;
    case SETTING_FLAG:
        text = *(const bool *)field ? "True" : "False";
        break;
    case SETTING_CHOICE:
        text = value->setting->words[*(const bool *)field];
        break;
    case SETTING_NUMBER:
        number = *(const uint32_t *)field;
        text = "0";
        break;
    case SETTING_NAME:
        text = *(const char *const *)field;
        break;
    case SETTING_PROCS:
        number = queue->rules.procs_per_node;
        text = queue->rules.procs_whole_nodes ? "whole" : "any";
        break;
    default:
        text = ((const struct resources *)field)->item[value->resource].text;
    }
    if (number)
        return words_add(&value->items, pool, pool_printf(pool, "%" PRIu32, number));
    return text ? words_add(&value->items, pool, text) : 0;
}

bool value_next(struct value *value, enum scope scope)
{
    const struct queue_setting *setting = value->setting;

    if (setting && setting_has_resources(setting) && value->resource + 1 < RES_COUNT) {
        value->resource++;
        return true;
    }
    for (setting = setting ? setting + 1 : settings; setting < settings + ARRAY_SIZE(settings);
         setting++) {
        if (setting->scope & scope) {
            *value = (struct value){.setting = setting};
            return true;
        }
    }
    return false;
}

const char *value_name(struct pool *pool, const struct value *value)
{
    if (!setting_has_resources(value->setting))
        return value->setting->name;
    return pool_printf(pool, "%s.%s", value->setting->name, resource_name(value->resource));
}

int value_differs(const struct queue *queue, const struct queue *base, struct pool *pool,
                  struct value *value)
{
    struct value other = *value;
    size_t same = 0;

    if (setting_read(queue, pool, value) < 0 || setting_read(base, pool, &other) < 0)
        return -1;
    if (value->items.count != other.items.count)
        return true;
    while (same < other.items.count && strcmp(value->items.item[same], other.items.item[same]) == 0)
        same++;
    return same < other.items.count;
}

int queue_complete(struct queue *queue, struct pool *pool, struct errmsg *err)
{
    const struct resource *need = &queue->defaults.item[RES_NEEDNODES];

    if (!need->text)
        return 0;
    if (!neednodes_is_nodespec(need->text)) {
        queue->rules.properties = need->text;
        return 0;
    }
    if (queue->defaults.item[RES_NODES].text)
        return 0;
    resources_clear_shape(&queue->defaults);
    return resources_set(&queue->defaults, pool, RES_NODES, need->text, need->origin, err);
}
