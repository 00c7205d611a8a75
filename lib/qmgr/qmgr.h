/* qmgr.h: qmgr's language, and what its commands do to a store. Nothing here does any I/O. */
#ifndef NODESPEC_QMGR_H
#define NODESPEC_QMGR_H

#include "lib/policy/store.h"
#include "lib/util/words.h"

enum qmgr_verb {
    QMGR_CREATE,
    QMGR_DELETE,
    QMGR_SET,
    QMGR_UNSET,
    QMGR_LIST,
    QMGR_PRINT,
    QMGR_HELP,
    QMGR_QUIT
};

static inline bool qmgr_verb_edits(enum qmgr_verb verb)
{
    return verb == QMGR_CREATE || verb == QMGR_DELETE || verb == QMGR_SET || verb == QMGR_UNSET;
}

/* Only the first two can be changed here. A dump can hold the rest. */
enum qmgr_object { QMGR_SERVER, QMGR_QUEUE, QMGR_NODE, QMGR_SCHEDULER, QMGR_RESOURCE, QMGR_HOOK };

struct qmgr_change {
    const char *name;
    char sign;        /* '=', '+' for += or '-' for -=; 0 where the command takes no value */
    const char *text; /* without its quotes; the items of a list are joined by commas */
    struct qmgr_change *next;
};

struct qmgr_command {
    enum qmgr_verb verb;
    enum qmgr_object object;
    struct words names; /* without any @server */
    struct qmgr_change *changes;
    unsigned line;
    struct qmgr_command *next;
};

/* Reads all the commands of a text, up to any quit, into the pool. On failure *line tells where. */
int qmgr_parse(struct pool *pool, const char *text, struct qmgr_command **commands, unsigned *line,
               struct errmsg *err);

struct qmgr_editor {
    struct store *store;
    /* The commands are a dump, so what is unknown here is reported and kept, not refused. */
    bool lenient;
    /* Whether a queue exists outside the store. NULL if none does. */
    bool (*exists_elsewhere)(const char *name);
    struct words notices; /* in the store's pool */
};

/* Carries out a command that changes something. After a failure the store is fit only to drop. */
int qmgr_edit(struct qmgr_editor *editor, const struct qmgr_command *command, struct errmsg *err);
/* Checks what only the whole of the commands can show, and names each new setting with no effect.
 */
int qmgr_finish(struct qmgr_editor *editor, struct errmsg *err);
/* Fills err for a queue that is not in the store, naming the nearest that is. Returns -1. */
int qmgr_unknown_queue(const struct store *store, const char *name, struct errmsg *err);

#endif
