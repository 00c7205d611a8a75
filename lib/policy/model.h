/* model.h: the inside of a policy, for the files of this folder alone. */
#ifndef NODESPEC_MODEL_H
#define NODESPEC_MODEL_H

#include "lib/policy/lua/sandbox.h"
#include "lib/policy/store.h"
#include "lib/request/pathmap.h"
#include "lib/util/words.h"

struct policy {
    struct pool pool;
    struct store store; /* qmgr's file, as it was read */
    struct queue server;
    struct queue **queues;
    size_t queue_count, queue_capacity;
    struct pathmap pathmap;
    struct words profile_names, profiles; /* pairs; a later one replaces an earlier namesake */
    bool queue_has_workers, has_lists;
    const char *file;        /* the Lua file's name in messages */
    struct sandbox *sandbox; /* NULL once loaded, unless there are hooks */
    size_t hook_count;
};

/* The position of a queue, or queue_count if there is none of that name. */
size_t model_queue_index(const struct policy *policy, const char *name);
/* The queue of that name, which starts as queue_open() if it is new. */
struct queue *model_queue(struct policy *policy, const char *name, struct errmsg *err);
/* A worker profile as JSON. For an unknown name returns NULL and fills err. */
const char *model_profile(const struct policy *policy, const char *name, struct errmsg *err);

#endif
