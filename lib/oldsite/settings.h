/* settings.h: every setting of an old site, where it stood, and what became of it. Each reader adds
 * all that it meets here, known or not, which is how a report can drop none. */
#ifndef NODESPEC_OLD_SETTINGS_H
#define NODESPEC_OLD_SETTINGS_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

enum { OLD_MAX_SETTINGS = 200000 };

enum old_source { OLD_QMGR, OLD_NODES, OLD_MOM, OLD_TORQUE_CFG, OLD_MAUI, OLD_FILE };
enum fate { FATE_OPEN, FATE_CARRIED, FATE_APPROXIMATED, FATE_LEFT, FATES };

/* "set queue short max_running = 3" and "USERCFG[bob] MAXJOB=3" each have all four of kind, name,
 * key and value. Those that a setting lacks are "". Only the name's letter case counts. */
struct old_setting {
    enum old_source source;
    const char *file;
    unsigned line; /* 0 for a whole file */
    const char *kind, *name, *key, *value;
    bool adds;                   /* to the earlier value, which it would otherwise replace */
    struct old_setting *earlier; /* the neighbours with the same source, kind, name and key */
    struct old_setting *later;
    enum fate fate;
    const char *note; /* where it went, how it differs, or why it is left */
    struct old_setting *next;
};

/* Starts as {.pool = pool}, and ends in old_settings_release(). In the order of reading. */
struct old_settings {
    struct pool *pool;
    struct old_setting *first, *last;
    size_t count;
    void *index;
};

/* Adds a copy, which borrows the strings. A NULL string becomes "". Returns NULL on failure. */
struct old_setting *old_settings_add(struct old_settings *settings, struct old_setting setting,
                                     struct errmsg *err);
/* The last such setting, or NULL. */
struct old_setting *old_settings_find(const struct old_settings *settings, enum old_source source,
                                      const char *kind, const char *name, const char *key);
void old_settings_release(struct old_settings *settings);

/* The setting before this one whose value it adds to, or NULL. */
struct old_setting *old_setting_before(const struct old_setting *setting);
/* Says what became of a setting, and of those that it adds to. Accepts NULL. If it is told twice,
 * the worse fate stays. The note is borrowed. */
void old_setting_mark(struct old_setting *setting, enum fate fate, const char *note);

/* For tdestroy(), where the items of a tree live in a pool. */
void old_keep(void *item);

/* Reads a truth value as Torque and Maui write it. Returns false if it is none. */
bool old_flag(const char *text, bool *flag);

#endif
