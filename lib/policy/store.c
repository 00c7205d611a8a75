#include "lib/policy/store.h"

#include "lib/policy/files.h"
#include "lib/util/text.h"

#include <string.h>
#include <strings.h>

struct section *store_find(const struct store *store, const char *name)
{
    struct section *section = store->queues;

    while (section && strcmp(section->name, name) != 0)
        section = section->next;
    return section;
}

struct section *store_add(struct store *store, const char *name, struct errmsg *err)
{
    struct section **end = &store->queues;
    size_t count = 0;

    for (; *end; end = &(*end)->next)
        count++;
    if (queue_check_new(name, count, err) < 0)
        return NULL;
    *end = pool_array(store->pool, 1, sizeof **end);
    if (!*end) {
        errmsg_nomem(err);
        return NULL;
    }
    (*end)->name = name;
    return *end;
}

void store_remove(struct store *store, const struct section *section)
{
    struct section **link = &store->queues;

    while (*link != section)
        link = &(*link)->next;
    *link = section->next;
}

struct store_entry *section_find(const struct section *section, const char *name)
{
    struct store_entry *entry = section->entries;

    while (entry && strcasecmp(entry->name, name) != 0)
        entry = entry->next;
    return entry;
}

struct store_entry *section_put(struct store *store, struct section *section, const char *name,
                                struct words values, struct errmsg *err)
{
    struct store_entry **link = &section->entries;
    size_t count = 0;

    for (; *link && strcasecmp((*link)->name, name) != 0; link = &(*link)->next)
        count++;
    if (count >= STORE_MAX_ENTRIES) {
        errmsg_set(err, STATUS_FAILED, "over the limit of %d settings; unset some",
                   STORE_MAX_ENTRIES);
        return NULL;
    }
    if (!*link)
        *link = pool_array(store->pool, 1, sizeof **link);
    if (!*link) {
        errmsg_nomem(err);
        return NULL;
    }
    **link = (struct store_entry){.name = name, .values = values, .next = (*link)->next};
    return *link;
}

void section_remove(struct section *section, const char *name)
{
    for (struct store_entry **link = &section->entries; *link; link = &(*link)->next) {
        if (strcasecmp((*link)->name, name) == 0) {
            *link = (*link)->next;
            return;
        }
    }
}

bool section_is_routing(const struct section *section)
{
    const struct store_entry *type = section_find(section, "queue_type");

    return type && text_equal(type->values.item[0], "Route");
}

bool entry_is_named(const char *entry_name, const char *name)
{
    size_t length = strlen(name);

    if (strncasecmp(entry_name, name, length) != 0)
        return false;
    return entry_name[length] == '\0' || entry_name[length] == '.';
}

bool entry_value(const struct store_entry *entry, enum scope scope, struct value *value)
{
    const char *dot = strchr(entry->name, '.');
    struct errmsg unknown;
    int id;

    *value = (struct value){.setting = setting_find(scope, entry->name), .items = entry->values};
    if (!value->setting)
        return false;
    if (!setting_has_resources(value->setting))
        return true;
    if (!dot)
        return false;
    id = setting_resource(value->setting, dot + 1, &unknown);
    if (id < 0)
        return false;
    value->resource = id;
    return true;
}

/* Torque sites often have a default ncpus = 1 beside their default nodes, where Torque ignores it.
 */
static int drop_rival_shapes(struct queue *queue, struct errmsg *err)
{
    static const enum resource_id rivals[] = {RES_NCPUS, RES_PROCS, RES_SELECT};

    for (size_t i = 0; i < ARRAY_SIZE(rivals) && queue_check_default_shape(queue, err) < 0; i++) {
        if (err->status == STATUS_FAILED)
            return -1;
        queue->defaults.item[rivals[i]] = (struct resource){0};
    }
    return 0;
}

int section_apply(const struct section *section, struct queue *queue, struct pool *pool,
                  struct errmsg *err)
{
    enum scope scope = section_scope(section);

    *queue = (struct queue){.name = section->name ? pool_strdup(pool, section->name) : NULL};
    if (section->name && !queue->name)
        return errmsg_nomem(err);
    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        struct value value;

        if (!entry_value(entry, scope, &value))
            continue;
        if (setting_apply(queue, scope, pool, &value, err) == 0)
            continue;
        if (value.setting->stored_unchecked && err->status == STATUS_BAD_VALUE)
            continue;
        errmsg_prefix(err, "%s", value.setting->name);
        if (section->name)
            return errmsg_prefix(err, "queue %s", section->name);
        return errmsg_prefix(err, "server");
    }
    return drop_rival_shapes(queue, err);
}

static int damaged(const char *key, struct errmsg *err)
{
    return errmsg_set(err, STATUS_FAILED, "%.80s: is not as qmgr writes it", key);
}

static int read_section(struct store *store, struct section *section, json_object *object,
                        struct errmsg *err)
{
    struct json_work work = {.pool = store->pool};
    struct json_object_iter member;

    if (!object)
        return 0;
    json_object_object_foreachC (object, member) {
        bool is_list = json_object_is_type(member.val, json_type_array);
        const char *name = pool_strdup(store->pool, member.key);
        struct words values = {0};

        for (size_t i = 0; i < (is_list ? json_length(member.val) : 1); i++) {
            json_object *item = is_list ? json_object_array_get_idx(member.val, i) : member.val;

            work.failed |= words_add(&values, store->pool, json_as_string(&work, item)) < 0;
        }
        if (!name || work.failed || !values.count)
            return damaged(member.key, err);
        if (!section_put(store, section, name, values, err))
            return -1;
    }
    return 0;
}

static int read_root(struct store *store, json_object *root, struct errmsg *err)
{
    struct json_work work = {.pool = store->pool};
    json_object *server = json_get(&work, root, "server", json_type_object);
    json_object *queues = json_get(&work, root, "queues", json_type_object);
    struct json_object_iter member;

    if (json_get_number(&work, root, "v", UINT32_MAX) != STORE_VERSION)
        return errmsg_set(err, STATUS_FAILED, "is not in version %d of qmgr's format",
                          STORE_VERSION);
    if (work.failed || !queues)
        return damaged("queues", err);
    json_object_object_foreachC (queues, member) {
        const char *name = pool_strdup(store->pool, member.key);
        struct section *section;

        if (!name || !json_object_is_type(member.val, json_type_object))
            return damaged(member.key, err);
        section = store_add(store, name, err);
        if (!section || read_section(store, section, member.val, err) < 0)
            return -1;
    }
    return read_section(store, &store->server, server, err);
}

int store_parse(struct store *store, const char *text, struct errmsg *err)
{
    json_object *root;
    int result;

    if (!text || !*text)
        return 0;
    root = json_parse(text, POLICY_MAX_FILE, err);
    result = root ? read_root(store, root, err) : -1;
    json_object_put(root);
    if (result == 0)
        return 0;
    return errmsg_prefix(err, POLICY_QUEUES_FILE " (mend it, or move it away and load a dump)");
}

static void write_section(struct json_work *work, json_object *parent, const char *key,
                          const struct section *section)
{
    json_object *object = json_put(work, parent, key, json_object_new_object());

    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        bool is_list = entry->values.count != 1;
        json_object *holder =
            is_list ? json_put(work, object, entry->name, json_object_new_array()) : object;

        for (size_t i = 0; i < entry->values.count; i++)
            json_put_string(work, holder, is_list ? NULL : entry->name, entry->values.item[i]);
    }
}

char *store_format(const struct store *store)
{
    const int style =
        JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    struct json_work work = {.pool = store->pool};
    json_object *root = json_object_new_object(), *queues;
    const char *text;
    char *copy;

    json_put_number(&work, root, "v", STORE_VERSION);
    write_section(&work, root, "server", &store->server);
    queues = json_put(&work, root, "queues", json_object_new_object());
    for (const struct section *section = store->queues; section; section = section->next)
        write_section(&work, queues, section->name, section);
    text = work.failed ? NULL : json_object_to_json_string_ext(root, style);
    copy = text ? pool_printf(store->pool, "%s\n", text) : NULL;
    json_object_put(root);
    return copy;
}
