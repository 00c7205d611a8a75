#include "lib/request/resources.h"

#include "lib/request/host_names.h"
#include "lib/request/licence_list.h"
#include "lib/request/list.h"
#include "lib/request/nodespec.h"
#include "lib/request/select.h"
#include "lib/request/signals.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>

enum { VALUE_MAX_TEXT = 1024, NICE_MAX = 19 };

/* Checks value->text, and fills in the amount and the usual form of the text. */
typedef int value_fn(struct pool *pool, struct resource *value, struct errmsg *err);

static int read_nodespec(struct pool *pool, struct resource *value, struct errmsg *err)
{
    struct shape shape;

    if (nodespec_parse(pool, value->text, &shape, &value->text, err) < 0)
        return -1;
    value->amount = shape.pieces;
    return 0;
}

static int read_select(struct pool *pool, struct resource *value, struct errmsg *err)
{
    struct shape shape;

    if (select_parse(pool, value->text, &shape, &value->text, err) < 0)
        return -1;
    value->amount = shape.pieces;
    return 0;
}

static int read_place(struct pool *pool, struct resource *value, struct errmsg *err)
{
    struct shape shape;

    return place_parse(pool, value->text, &shape, err);
}

static int read_count(struct pool *pool, struct resource *value, struct errmsg *err)
{
    if (!text_number(value->text, &value->amount))
        return errmsg_set(err, STATUS_BAD_VALUE, "'%.80s' is not a whole number; write it like 4",
                          value->text);
    if (value->amount > SHAPE_MAX_SLOTS)
        return errmsg_set(err, STATUS_EXCEEDS, "%.80s is over the limit of %d; ask for fewer",
                          value->text, SHAPE_MAX_SLOTS);
    value->text = pool_printf(pool, "%" PRIu64, value->amount);
    return 0;
}

static int read_nice(struct pool *pool, struct resource *value, struct errmsg *err)
{
    if (read_count(pool, value, err) < 0 || value->amount > NICE_MAX)
        return errmsg_set(err, STATUS_BAD_VALUE, "a job can only lower its priority; give 0 to %d",
                          NICE_MAX);
    return 0;
}

static int read_duration(struct pool *pool, struct resource *value, struct errmsg *err)
{
    char text[UNITS_TEXT_SIZE];

    if (duration_parse(value->text, &value->amount, err) < 0)
        return -1;
    value->text = pool_strdup(pool, duration_format(value->amount, text));
    return 0;
}

static int read_size(struct pool *pool, struct resource *value, struct errmsg *err)
{
    char text[UNITS_TEXT_SIZE];

    if (size_parse(value->text, &value->amount, text, err) < 0)
        return -1;
    value->text = pool_strdup(pool, text);
    return 0;
}

static int read_name(struct pool *pool, struct resource *value, struct errmsg *err)
{
    (void)pool;
    if (!text_is_name(value->text))
        return errmsg_set(
            err, STATUS_BAD_VALUE,
            "'%.80s' is not a name; give one name of letters, digits, '_', '-' and '.'",
            value->text);
    return 0;
}

static int read_names(struct pool *pool, struct resource *value, struct errmsg *err)
{
    struct words names = {0};

    return list_names(pool, value->text, &names, err);
}

static int read_features(struct pool *pool, struct resource *value, struct errmsg *err)
{
    struct words names = {0};

    if (list_is_choice(value->text))
        return list_choice(pool, value->text, &names, err);
    return list_names(pool, value->text, &names, err);
}

static int read_hosts(struct pool *pool, struct resource *value, struct errmsg *err)
{
    struct words names = {0};

    return host_names_parse(pool, value->text, &names, err);
}

static int read_licences(struct pool *pool, struct resource *value, struct errmsg *err)
{
    struct builder list = {0};
    uint32_t gpus;
    int result = licence_list_parse(pool, value->text, &list, &gpus, err);

    builder_discard(&list);
    return result;
}

static int read_access(struct pool *pool, struct resource *value, struct errmsg *err)
{
    static const char *const policies[] = {
        [SHARE_ANY] = "shared", [SHARE_USER] = "singleuser", [SHARE_NONE] = "singlejob"};

    (void)pool;
    for (size_t i = 0; i < ARRAY_SIZE(policies); i++) {
        if (strcasecmp(value->text, policies[i]) == 0) {
            value->text = policies[i];
            value->amount = i;
            return 0;
        }
    }
    return errmsg_set(err, STATUS_BAD_VALUE,
                      "'%.80s' cannot be honoured; give shared, singleuser or singlejob",
                      value->text);
}

static int read_warning(struct pool *pool, struct resource *value, struct errmsg *err)
{
    int signal;

    (void)pool;
    return warning_parse(value->text, &signal, &value->amount, err);
}

/* Only the node can tell whether there is such a file. */
static int read_path(struct pool *pool, struct resource *value, struct errmsg *err)
{
    (void)pool;
    if (value->text[strlen(value->text) - 1] == '/')
        return errmsg_set(err, STATUS_BAD_VALUE, "'%.80s' is a folder; name a program",
                          value->text);
    return 0;
}

static value_fn *const readers[RES_COUNT] = {
#define RESOURCE(id, name, reader, flags) reader,
#include "lib/request/resources.def"
};

int resources_set(struct resources *set, struct pool *pool, enum resource_id id, const char *text,
                  struct origin origin, struct errmsg *err)
{
    size_t limit = resource_is(id, RESOURCE_LONG) ? SHAPE_MAX_TEXT : VALUE_MAX_TEXT;
    struct resource value = {.origin = origin};
    char *copy;

    if (strnlen(text, limit + 1) > limit)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%s: the value is over the limit of %zu bytes; shorten it",
                          resource_name(id), limit);
    copy = pool_strdup(pool, text);
    if (!copy)
        return errmsg_nomem(err);
    value.text = text_trim(copy);
    if (!*value.text)
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "%s: nothing follows '='; give a value or remove the resource",
                          resource_name(id));
    if (readers[id](pool, &value, err) < 0)
        return errmsg_prefix(err, "%s", resource_name(id));
    if (!value.text)
        return errmsg_nomem(err);
    set->item[id] = value;
    return 0;
}

bool resources_have_shape(const struct resources *set)
{
    for (int id = 0; id < RES_COUNT; id++)
        if (set->item[id].text && resource_is(id, RESOURCE_SHAPE))
            return true;
    return false;
}

bool resources_have_memory(const struct resources *set)
{
    return set->item[RES_MEM].amount || set->item[RES_PMEM].amount;
}

void resources_clear_shape(struct resources *set)
{
    for (int id = 0; id < RES_COUNT; id++)
        if (resource_is(id, RESOURCE_SHAPE))
            set->item[id] = (struct resource){0};
}

void resources_fill(struct resources *set, const struct resources *defaults)
{
    bool has_shape = resources_have_shape(set);

    for (int id = 0; id < RES_COUNT; id++) {
        if (set->item[id].text || resource_is(id, RESOURCE_SITE))
            continue;
        if (!has_shape || !resource_is(id, RESOURCE_SHAPE))
            set->item[id] = defaults->item[id];
    }
}

void resources_to_json(const struct resources *set, struct json_work *work, json_object *object)
{
    for (int id = 0; id < RES_COUNT; id++)
        json_put_string(work, object, resource_name(id), set->item[id].text);
}

int resources_from_json(struct resources *set, struct pool *pool, json_object *object,
                        struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    struct json_object_iter entry;

    if (!object)
        return 0;
    json_object_object_foreachC (object, entry) {
        const char *text = json_as_string(&work, entry.val);
        int id = resource_find(entry.key, err);

        if (id < 0)
            return -1;
        if (!text)
            return errmsg_set(err, STATUS_BAD_VALUE, "%s: the value is not text; put it in quotes",
                              resource_name(id));
        if (resources_set(set, pool, id, text, (struct origin){0}, err) < 0)
            return -1;
    }
    return 0;
}
