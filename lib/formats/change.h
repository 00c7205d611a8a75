/* change.h: what qmove, qalter, qhold and qrls ask of the controller, and its verdict. The change
 * travels in the job's notes, which the owner can write, so it is only ever a request. The verdict
 * comes back in the record. */
#ifndef NODESPEC_CHANGE_H
#define NODESPEC_CHANGE_H

#include "lib/request/resources.h"

enum hold_change { HOLD_UNCHANGED, HOLD_SET, HOLD_LIFTED };

struct change {
    uint32_t id;       /* chosen by the command, which knows its verdict by it; not 0 */
    const char *queue; /* NULL if the job is to stay in its queue; "" for the default one */
    struct resources resources; /* those that are to change */
    enum hold_change user_hold; /* of a job that the controller holds too */
    bool replaces_depend;       /* depend, which may be NULL, is to replace the record's */
    const char *depend;
};

/* The id of a verdict that no command asked for: why a job cannot be routed, or was deleted. */
#define VERDICT_UNASKED UINT32_MAX

struct change_verdict {
    uint32_t id; /* of the change; 0 if the job has had none */
    int status;  /* 0 if the change was made; otherwise as in struct errmsg */
    const char *text;
};

bool change_names_resources(const struct change *change);

/* One JSON object, in the pool. NULL if memory runs out. */
char *change_encode(const struct change *change, struct pool *pool);
/* Checks all that it reads. change->id is set even on failure, if the text has one. */
int change_parse(struct pool *pool, const char *text, struct change *change, struct errmsg *err);

/* As the key "verdict" of parent, which is left out if there is none. */
void change_verdict_to_json(const struct change_verdict *verdict, struct json_work *work,
                            json_object *parent);
struct change_verdict change_verdict_from_json(struct json_work *work, json_object *parent);

#endif
