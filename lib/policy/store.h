/* store.h: what qmgr was told, as it keeps it in nodespec-queues.json. That includes settings with
 * no effect here, so that they can be printed back. Every later release must read this format. */
#ifndef NODESPEC_STORE_H
#define NODESPEC_STORE_H

#include "lib/policy/setting.h"
#include "lib/util/words.h"

enum { STORE_VERSION = 1, STORE_MAX_ENTRIES = 1024 };

struct store_entry {
    const char *name; /* such as resources_max.walltime */
    struct words values;
    bool fresh; /* set since the file was read */
    struct store_entry *next;
};

struct section {
    const char *name; /* of the queue; NULL for the server */
    struct store_entry *entries;
    struct section *next;
};

/* Starts as {.pool = pool}, where all of it lives. Everything keeps the order it came in. */
struct store {
    struct pool *pool;
    struct section server;
    struct section *queues;
};

static inline enum scope section_scope(const struct section *section)
{
    return section->name ? SCOPE_QUEUE : SCOPE_SERVER;
}

/* Adds the content of a file to an empty store. A NULL text adds nothing. */
int store_parse(struct store *store, const char *text, struct errmsg *err);
char *store_format(const struct store *store); /* NULL if memory runs out */

/* The finders return NULL for an unknown name. The adders borrow their arguments. */
struct section *store_find(const struct store *store, const char *name);
struct section *store_add(struct store *store, const char *name, struct errmsg *err);
void store_remove(struct store *store, const struct section *section);
struct store_entry *section_find(const struct section *section, const char *name);
struct store_entry *section_put(struct store *store, struct section *section, const char *name,
                                struct words values, struct errmsg *err);
void section_remove(struct section *section, const char *name);

bool section_is_routing(const struct section *section);
/* Whether name is the entry's, or its part before the dot, as resources_max is. */
bool entry_is_named(const char *entry_name, const char *name);
/* Whether an entry is a setting of the queue model. If it is, fills value. */
bool entry_value(const struct store_entry *entry, enum scope scope, struct value *value);
/* Makes a queue of the section alone, with copies in the pool. As in Torque, it is neither enabled
 * nor started until it is set so. */
int section_apply(const struct section *section, struct queue *queue, struct pool *pool,
                  struct errmsg *err);

#endif
