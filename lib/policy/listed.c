#include "lib/policy/listed.h"

static const struct section *stored_section(const struct policy *policy, const char *queue)
{
    const struct store *store = policy_store(policy);

    return queue ? store_find(store, queue) : &store->server;
}

static struct queue queue_in_force(const struct policy *policy, const char *name)
{
    const struct queue *queue = name ? policy_queue(policy, name) : policy_server_settings(policy);

    return queue ? *queue : queue_open(name);
}

static int put(struct pool *pool, struct section *section, const char *name, struct words values,
               struct errmsg *err)
{
    struct store holder = {.pool = pool};

    if (!name)
        return errmsg_nomem(err);
    return section_put(&holder, section, name, values, err) ? 0 : -1;
}

/* Fills changes with each value in force that the section alone would not give. An entry with no
 * values stands for one that Lua took away. */
static int find_changes(const struct policy *policy, const struct section *section,
                        struct pool *pool, struct section *changes, struct errmsg *err)
{
    struct queue in_force = queue_in_force(policy, section->name), alone;
    struct value value = {0};

    *changes = (struct section){0};
    if (section_apply(section, &alone, pool, err) < 0 || queue_complete(&alone, pool, err) < 0)
        return -1;
    while (value_next(&value, section_scope(section))) {
        int differs = value_differs(&in_force, &alone, pool, &value);

        if (differs < 0)
            return errmsg_nomem(err);
        if (differs && put(pool, changes, value_name(pool, &value), value.items, err) < 0)
            return -1;
    }
    return 0;
}

static int lay_over(struct pool *pool, struct section *section, const struct section *changes,
                    struct errmsg *err)
{
    for (const struct store_entry *entry = changes->entries; entry; entry = entry->next) {
        if (!entry->values.count)
            section_remove(section, entry->name);
        else if (put(pool, section, entry->name, entry->values, err) < 0)
            return -1;
    }
    return 0;
}

/* A queue that qmgr never heard of still shows its type, as every queue of Torque's does. */
static int put_type(struct pool *pool, struct section *section, struct errmsg *err)
{
    struct words type = {0};

    if (words_add(&type, pool, "Execution") < 0)
        return errmsg_nomem(err);
    return put(pool, section, "queue_type", type, err);
}

int listed_settings(const struct policy *policy, const char *queue, struct pool *pool,
                    struct section *listed, struct errmsg *err)
{
    const struct section *stored = stored_section(policy, queue);
    struct section changes;
    int result;

    *listed = (struct section){.name = queue};
    result = stored ? lay_over(pool, listed, stored, err) : put_type(pool, listed, err);
    if (result < 0 || find_changes(policy, listed, pool, &changes, err) < 0)
        return -1;
    return lay_over(pool, listed, &changes, err);
}

const char *listed_value(const struct policy *policy, const char *queue, const char *setting)
{
    const struct section *stored = stored_section(policy, queue);
    const struct store_entry *entry = stored ? section_find(stored, setting) : NULL;

    return entry ? entry->values.item[0] : NULL;
}

int listed_overridden(const struct policy *policy, const struct section *section, struct pool *pool,
                      struct words *names, struct errmsg *err)
{
    struct section changes;

    if (find_changes(policy, section, pool, &changes, err) < 0)
        return -1;
    for (const struct store_entry *entry = changes.entries; entry; entry = entry->next)
        if (section_find(section, entry->name) && words_add(names, pool, entry->name) < 0)
            return errmsg_nomem(err);
    return 0;
}
