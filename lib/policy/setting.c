#include "lib/policy/setting.h"

#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

bool setting_has_resources(const struct queue_setting *setting)
{
    return setting->kind == SETTING_DEFAULTS || setting->kind == SETTING_LIMITS;
}

static bool has_name(const struct queue_setting *setting, const char *name)
{
    size_t length = strlen(setting->name);

    if (strncasecmp(name, setting->name, length) != 0)
        return false;
    return name[length] == '\0' || (name[length] == '.' && setting_has_resources(setting));
}

const struct queue_setting *setting_find(enum scope scope, const char *name)
{
    for (const struct queue_setting *row = setting_at(0); row; row = setting_after(row))
        if ((row->scope & scope) && has_name(row, name))
            return row;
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

int setting_refuse(const char *text, const char *wanted, struct errmsg *err)
{
    return errmsg_set(err, STATUS_BAD_VALUE, "\"%.80s\" is not %s", text, wanted);
}

static int parse_flag(const struct queue_setting *setting, const char *text, bool *flag,
                      struct errmsg *err)
{
    static const struct {
        const char *word;
        bool means;
    } spellings[] = {{"true", true},   {"t", true},  {"yes", true}, {"y", true},  {"1", true},
                     {"false", false}, {"f", false}, {"no", false}, {"n", false}, {"0", false}};

    for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
        if (strcasecmp(text, spellings[i].word) == 0) {
            *flag = setting->negated ? !spellings[i].means : spellings[i].means;
            return 0;
        }
    }
    return setting_refuse(text, "True or False", err);
}

/* Torque takes any start of a word, as in "queue_type = e". */
static int parse_choice(const char *const words[2], const char *text, bool *flag,
                        struct errmsg *err)
{
    for (size_t i = 0; *text && i < 2; i++) {
        if (strncasecmp(text, words[i], strlen(text)) == 0) {
            *flag = i == 1;
            return 0;
        }
    }
    return errmsg_set(err, STATUS_BAD_VALUE, "\"%.80s\" is not %s or %s", text, words[0], words[1]);
}

static int parse_number(const char *text, uint32_t *number, struct errmsg *err)
{
    uint64_t wide;

    if (!text_number(text, &wide) || wide > UINT32_MAX)
        return setting_refuse(text, "a whole number from 0 to 4294967295", err);
    *number = (uint32_t)wide;
    return 0;
}

/* A copy of text that has passed the row's own check. On failure returns NULL and fills err. */
static const char *checked_copy(const struct queue_setting *setting, struct pool *pool,
                                const char *text, struct errmsg *err)
{
    char *copy = pool_strdup(pool, text);

    if (!copy) {
        errmsg_nomem(err);
        return NULL;
    }
    if (setting->check && setting->check(copy, err) < 0)
        return NULL;
    return copy;
}

static int parse_name(const struct queue_setting *setting, struct pool *pool, const char *text,
                      const char **name, struct errmsg *err)
{
    *name = checked_copy(setting, pool, text, err);
    if (!*name)
        return -1;
    if (!text_is_name(*name))
        return setting_refuse(text, "a name of letters, digits, '_', '-' and '.'", err);
    return 0;
}

static int parse_procs(const char *text, struct plan_rules *rules, struct errmsg *err)
{
    bool whole = strcasecmp(text, "whole") == 0;
    uint64_t each = 0;

    if (!whole && strcasecmp(text, "any") != 0) {
        each = text_number_or_zero(text);
        if (each == 0 || each > SHAPE_MAX_CPUS)
            return setting_refuse(text, "any, whole, or the number of slots on each node", err);
    }
    rules->procs_whole_nodes = whole;
    rules->procs_per_node = (uint32_t)each;
    return 0;
}

static int parse_list(struct pool *pool, const struct value *value, struct words *list,
                      struct errmsg *err)
{
    *list = (struct words){0};
    for (size_t i = 0; i < value->items.count; i++) {
        const char *item = value->items.item[i];

        if (!*item || strpbrk(item, ",\"\r\n"))
            return setting_refuse(item, "one name; list each name apart", err);
        item = checked_copy(value->setting, pool, item, err);
        if (!item)
            return -1;
        if (words_add(list, pool, item) < 0)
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
        return parse_flag(setting, value->items.item[0], field, err);
    case SETTING_CHOICE:
        return parse_choice(setting->words, value->items.item[0], field, err);
    case SETTING_NUMBER:
        return parse_number(value->items.item[0], field, err);
    case SETTING_NAME:
        return parse_name(setting, pool, value->items.item[0], field, err);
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
        text = *(const bool *)field != value->setting->negated ? "True" : "False";
        break;
    case SETTING_CHOICE:
        text = value->setting->words[*(const bool *)field ? 1 : 0];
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
    setting = setting ? setting_after(setting) : setting_at(0);
    for (; setting; setting = setting_after(setting)) {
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

    if (setting_read(queue, pool, value) < 0 || setting_read(base, pool, &other) < 0)
        return -1;
    if (value->items.count != other.items.count)
        return 1;
    for (size_t i = 0; i < other.items.count; i++)
        if (strcmp(value->items.item[i], other.items.item[i]) != 0)
            return 1;
    return 0;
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
