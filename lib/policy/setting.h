/* setting.h: the one table of what can be set on a queue or the server, by qmgr or from Lua. */
#ifndef NODESPEC_SETTING_H
#define NODESPEC_SETTING_H

#include "lib/policy/queue.h"
#include "lib/util/words.h"

enum scope { SCOPE_QUEUE = 1, SCOPE_SERVER = 2, SCOPE_BOTH = 3 };

enum setting_kind {
    SETTING_FLAG,
    SETTING_CHOICE, /* one of two words, kept as a flag */
    SETTING_NUMBER,
    SETTING_NAME,
    SETTING_LIST,
    SETTING_PROCS,
    SETTING_DEFAULTS,
    SETTING_LIMITS,
};

struct queue_setting {
    const char *name; /* in qmgr */
    const char *key;  /* in Lua; NULL where another key implies it */
    enum scope scope;
    enum setting_kind kind;
    size_t offset;        /* in struct queue */
    const char *words[2]; /* of a choice: for false and for true */
    size_t implies;       /* the offset of a flag that the Lua key turns on; 0 for none */
    bool negated;         /* of a flag: its member holds the opposite, so it is True until set */
    /* Stores from before it had an effect may hold any text for it. They must still load, so a bad
     * stored value counts as not set. */
    bool stored_unchecked;
    /* For a name, and for each item of a list: refuses it, or leaves it in its usual form. */
    int (*check)(char *item, struct errmsg *err);
    /* What qmgr says of an item that has less effect here than in Torque; NULL if it has all. */
    const char *(*caveat)(const char *item);
};

/* The rows of setting_table.c. Both give NULL past the last. */
const struct queue_setting *setting_at(size_t index);
const struct queue_setting *setting_after(const struct queue_setting *setting);
/* For a row's check: says that text is not what is wanted, and returns -1. */
int setting_refuse(const char *text, const char *wanted, struct errmsg *err);

/* Finds qmgr's name, in any letter case, up to any ".resource". NULL if there is none. */
const struct queue_setting *setting_find(enum scope scope, const char *name);

bool setting_has_resources(const struct queue_setting *setting);
/* The id of a resource that the setting can hold. Otherwise returns -1 and fills err. */
int setting_resource(const struct queue_setting *setting, const char *name, struct errmsg *err);

/* A value for a setting. Only a list has other than one item. */
struct value {
    const struct queue_setting *setting;
    enum resource_id resource;
    struct words items;
    unsigned line; /* of the Lua policy, or 0 */
};

/* Checks a value and sets it, with copies in the pool. Its items are left in their usual form. */
int setting_apply(struct queue *queue, enum scope scope, struct pool *pool, struct value *value,
                  struct errmsg *err);
/* Fills value->items with what the queue has, in the pool; none if it is not set. */
int setting_read(const struct queue *queue, struct pool *pool, struct value *value);

/* Steps through all that a scope can set, from a value that starts as {0}. False at the end. */
bool value_next(struct value *value, enum scope scope);
/* As qmgr writes it, such as resources_max.mem. NULL if memory runs out. */
const char *value_name(struct pool *pool, const struct value *value);
/* Reads the value from queue. Returns 1 if base has another, 0 if not, -1 if memory runs out. */
int value_differs(const struct queue *queue, const struct queue *base, struct pool *pool,
                  struct value *value);

/* The flag that a list from Lua turns on, or NULL. */
bool *setting_implied_flag(const struct queue_setting *setting, struct queue *queue);

/* neednodes is a property, or several joined by ':', unless it has a nodespec's count or syntax. */
bool neednodes_is_nodespec(const char *text);
/* Works out what follows from a queue's settings, once all are made. */
int queue_complete(struct queue *queue, struct pool *pool, struct errmsg *err);

#endif
