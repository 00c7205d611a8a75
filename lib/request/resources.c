#include "lib/request/resources.h"

#include "lib/request/licences.h"
#include "lib/request/list.h"
#include "lib/request/shape.h"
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

static int read_licences(struct pool *pool, struct resource *value, struct errmsg *err)
{
    struct builder list = {0};
    uint32_t gpus;
    int result = licences_parse(pool, value->text, &list, &gpus, err);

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

static const struct {
    const char *name;
    value_fn *read;
    unsigned flags;
} table[RES_COUNT] = {
    [RES_NODES] = {"nodes", read_nodespec, RESOURCE_SHAPE | RESOURCE_ORDERED},
    [RES_PROCS] = {"procs", read_count, RESOURCE_SHAPE | RESOURCE_ORDERED},
    [RES_NCPUS] = {"ncpus", read_count, RESOURCE_SHAPE | RESOURCE_ORDERED},
    [RES_SELECT] = {"select", read_select, RESOURCE_SHAPE},
    [RES_PLACE] = {"place", read_place, 0},
    [RES_TPN] = {"tpn", read_count, RESOURCE_ORDERED},
    [RES_HOST] = {"host", read_name, 0},
    [RES_FEATURE] = {"feature", read_names, 0},
    [RES_GPUS] = {"gpus", read_count, RESOURCE_ORDERED},
    [RES_WALLTIME] = {"walltime", read_duration, RESOURCE_ORDERED},
    [RES_CPUT] = {"cput", read_duration, RESOURCE_ORDERED},
    [RES_PCPUT] = {"pcput", read_duration, RESOURCE_ORDERED},
    [RES_MEM] = {"mem", read_size, RESOURCE_ORDERED},
    [RES_PMEM] = {"pmem", read_size, RESOURCE_ORDERED},
    [RES_VMEM] = {"vmem", read_size, RESOURCE_ORDERED},
    [RES_PVMEM] = {"pvmem", read_size, RESOURCE_ORDERED},
    [RES_FILE] = {"file", read_size, RESOURCE_ORDERED},
    [RES_NICE] = {"nice", read_nice, RESOURCE_ORDERED},
    [RES_QOS] = {"qos", read_name, 0},
    [RES_ADVRES] = {"advres", read_name, 0},
    [RES_PARTITION] = {"partition", read_name, 0},
    [RES_GRES] = {"gres", read_licences, 0},
    [RES_SOFTWARE] = {"software", read_licences, 0},
    [RES_NACCESSPOLICY] = {"naccesspolicy", read_access, 0},
    [RES_WORKERS] = {"workers", read_name, 0},
    [RES_OMPTHREADS] = {"ompthreads", read_count, RESOURCE_ORDERED},
    [RES_OTHER] = {"other", read_names, 0},
    [RES_NODECT] = {"nodect", read_count, RESOURCE_SITE | RESOURCE_ORDERED},
    [RES_PROCCT] = {"procct", read_count, RESOURCE_SITE | RESOURCE_ORDERED},
    [RES_NEEDNODES] = {"neednodes", read_nodespec, RESOURCE_SITE},
};

/* Names that people do write, and what to write here. */
static const struct {
    const char *name, *fix;
} unsupported[] = {
    {"ppn", "put it in the nodespec, like nodes=1:ppn=4"},
    {"mpiprocs", "put it in the select, like select=1:ncpus=4:mpiprocs=4"},
    {"ngpus", "write gpus="},
    {"naccelerators", "write gpus="},
    {"arch", "ask for such nodes with feature="},
    {"opsys", "ask for such nodes with feature="},
    {"hostlist", "list the hosts like nodes=c1+c2"},
    {"mppwidth", "write procs="},
    {"size", "write procs="},
    {"prologue", "call that program at the start of the script"},
    {"epilogue", "call that program from a trap on EXIT in the script"},
};

const char *resource_name(enum resource_id id)
{
    return table[id].name;
}

bool resource_is(enum resource_id id, enum resource_flag flag)
{
    return table[id].flags & flag;
}

int resource_find(const char *name, struct errmsg *err)
{
    struct nearest nearest = {.word = name};
    const char *fix = "correct or remove it: qsub(1) lists the resources";

    for (int id = 0; id < RES_COUNT; id++)
        if (strcasecmp(name, table[id].name) == 0)
            return id;
    for (int id = 0; id < RES_COUNT; id++)
        nearest_offer(&nearest, table[id].name);
    for (size_t i = 0; i < ARRAY_SIZE(unsupported); i++) {
        if (strcasecmp(name, unsupported[i].name) == 0) {
            fix = unsupported[i].fix;
            nearest.hint[0] = '\0';
        }
    }
    return errmsg_set(err, STATUS_UNKNOWN_RESOURCE, "%.80s: unknown resource%s; %s", name,
                      nearest.hint, fix);
}

int resources_set(struct resources *set, struct pool *pool, enum resource_id id, const char *text,
                  struct origin origin, struct errmsg *err)
{
    bool is_list = table[id].read == read_nodespec || table[id].read == read_select;
    size_t limit = is_list ? SHAPE_MAX_TEXT : VALUE_MAX_TEXT;
    struct resource value = {.origin = origin};
    char *copy;

    if (strnlen(text, limit + 1) > limit)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%s: the value is over the limit of %zu bytes; shorten it",
                          table[id].name, limit);
    copy = pool_strdup(pool, text);
    if (!copy)
        return errmsg_nomem(err);
    value.text = text_trim(copy);
    if (!*value.text)
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "%s: nothing follows '='; give a value or remove the resource",
                          table[id].name);
    if (table[id].read(pool, &value, err) < 0)
        return errmsg_prefix(err, "%s", table[id].name);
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
    unsigned skipped = RESOURCE_SITE | (resources_have_shape(set) ? RESOURCE_SHAPE : 0);

    for (int id = 0; id < RES_COUNT; id++)
        if (!set->item[id].text && !(table[id].flags & skipped))
            set->item[id] = defaults->item[id];
}

int resource_find_for_job(const char *name, struct errmsg *err)
{
    int id = resource_find(name, err);

    if (id >= 0 && resource_is(id, RESOURCE_SITE))
        return errmsg_set(
            err, STATUS_READ_ONLY,
            "%s: only a queue can set this; ask with nodes= or procs=", table[id].name);
    return id;
}

void resources_to_json(const struct resources *set, struct json_work *work, json_object *object)
{
    for (int id = 0; id < RES_COUNT; id++)
        json_put_string(work, object, table[id].name, set->item[id].text);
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
                              table[id].name);
        if (resources_set(set, pool, id, text, (struct origin){0}, err) < 0)
            return -1;
    }
    return 0;
}
