/* resources.h: a set of values for the resources of resources.def. */
#ifndef NODESPEC_RESOURCES_H
#define NODESPEC_RESOURCES_H

#include "lib/request/resource_table.h"
#include "lib/util/json.h"

enum { SLURM_FIELD_MAX_TEXT = 1024 }; /* of a job's account, licences, features and the like */

/* Where a value came from, for `nodespec explain` and for messages. */
struct origin {
    enum origin_kind {
        ORIGIN_OPTION,
        ORIGIN_DIRECTIVE,
        ORIGIN_SBATCH,
        ORIGIN_QUEUE_DEFAULT,
        ORIGIN_SERVER_DEFAULT,
        ORIGIN_HOOK,
    } kind;
    unsigned line; /* of the script or the policy; 0 if there is none */
};

struct resource {
    const char *text; /* as qstat shows it; NULL if not set */
    uint64_t amount;  /* seconds, bytes or a count; for nodes and select, the parts in all */
    struct origin origin;
};

/* Starts as {0}. It borrows its strings, so it may be copied by assignment. */
struct resources {
    struct resource item[RES_COUNT];
};

/* Checks text and stores its usual form, in the pool. On failure the set is unchanged. */
int resources_set(struct resources *set, struct pool *pool, enum resource_id id, const char *text,
                  struct origin origin, struct errmsg *err);
bool resources_have_shape(const struct resources *set);
/* Whether mem or pmem is set. If neither is, vmem and pvmem stand in for them. */
bool resources_have_memory(const struct resources *set);
void resources_clear_shape(struct resources *set);
/* Gives set each value that it lacks, borrowed from defaults. A set that has a shape takes no part
 * of the default shape, and no set takes a RESOURCE_SITE value. */
void resources_fill(struct resources *set, const struct resources *defaults);

/* As a JSON object of names and texts. resources_from_json() accepts NULL. */
void resources_to_json(const struct resources *set, struct json_work *work, json_object *object);
int resources_from_json(struct resources *set, struct pool *pool, json_object *object,
                        struct errmsg *err);

#endif
