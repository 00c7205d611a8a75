/* profile.h: a worker profile: a name, a thread rule, and variables computed from the layout.
 * It is plain data, so it can travel in a job's record. Every later release must read it. */
#ifndef NODESPEC_PROFILE_H
#define NODESPEC_PROFILE_H

#include "lib/util/json.h"
#include "lib/util/words.h"

enum { PROFILE_MAX_TEXT = 16384, PROFILE_MAX_THREADS = 32768 };

/* What a variable's value may refer to, as in "{threads}". */
enum profile_field {
    FIELD_THREADS,
    FIELD_SLOTS,
    FIELD_INDEX,
    FIELD_COUNT,
    FIELD_LOCAL_INDEX,
    FIELD_LOCAL_COUNT,
    FIELD_FIRST_HOST,
    FIELD_HOST_FILE,
    FIELD_PROCESSES,
    PROFILE_FIELDS
};

/* {0} is the rule of a job with no profile: a node's slots are shared among its workers. */
struct profile {
    const char *name;
    uint32_t threads;    /* of each worker; 0 if that follows from the slots */
    bool one_per_node;   /* each node has one worker, with all of its slots */
    struct words names;  /* of the variables */
    struct words values; /* one for each name, with its fields not yet filled in */
};

/* Checks a profile, whose keys are name, description, threads and variables. The message names the
 * key at fault, but not the profile. */
int workers_profile_check(json_object *profile, struct errmsg *err);

/* Reads and checks the JSON text of a profile; NULL gives {0}. The result lives in the pool. */
int profile_parse(struct pool *pool, const char *text, struct profile *profile, struct errmsg *err);

/* One of a profile's values with its fields filled in, or NULL if memory runs out. */
char *profile_expand(struct pool *pool, const char *value,
                     const char *const fields[PROFILE_FIELDS]);

#endif
