/* shape.h: the slots that a job asks for, as a list of parts. Knows nothing of any cluster. */
#ifndef NODESPEC_SHAPE_H
#define NODESPEC_SHAPE_H

#include "lib/request/resources.h"
#include "lib/util/words.h"

enum {
    SHAPE_MAX_TEXT = 120000, /* bytes of one nodes or select value; it must fit one argument */
    SHAPE_MAX_PARTS = 16384,
    SHAPE_MAX_WORDS = 32,   /* properties of one part */
    SHAPE_MAX_CPUS = 32768, /* CPUs, or GPUs, of one part */
    SHAPE_MAX_SLOTS = 4000000,
};

/* count alike pieces of a job, each of which sits whole on one node. */
struct part {
    uint32_t count;
    uint32_t cpus;
    uint32_t ranks;   /* lines in the node file */
    uint32_t threads; /* ompthreads; 0 if not given */
    uint32_t gpus;
    uint64_t memory;    /* bytes; 0 if not given */
    struct words words; /* properties and host names: only an inventory can tell which */
    bool host_first;    /* the first word stood where a host name goes */
    const char *text;   /* as written, for messages */
};

enum placement {
    PLACE_SCATTER, /* each piece on a node of its own */
    PLACE_FREE,    /* like pieces may share a node */
    PLACE_PACK,    /* all on one node */
};

enum sharing { SHARE_ANY, SHARE_USER, SHARE_NONE };

struct shape {
    struct part *parts;
    size_t count;
    enum placement placement;
    enum sharing sharing;
    enum resource_id source; /* nodes, procs, ncpus or select */
    uint64_t pieces, slots;  /* sums of count, and of count * cpus */
};

/* These two read one value. All that they return lives in the pool; *tidy is the text without
 * blanks and with keywords in lower case. */
int nodespec_parse(struct pool *pool, const char *text, struct shape *shape, const char **tidy,
                   struct errmsg *err);
int select_parse(struct pool *pool, const char *text, struct shape *shape, const char **tidy,
                 struct errmsg *err);
/* Reads PBS Pro's place= into shape. */
int place_parse(struct pool *pool, const char *text, struct shape *shape, struct errmsg *err);

/* The shape that a whole set of resources asks for: one slot if it names none. Features, host,
 * GPUs and memory are worked into the parts. */
int shape_from_resources(struct pool *pool, const struct resources *set, struct shape *shape,
                         struct errmsg *err);
/* Asks properties, which may be NULL, of every part. */
int shape_require(struct pool *pool, struct shape *shape, const char *properties,
                  struct errmsg *err);
/* Turns the shape of procs=N into nodes of per_node slots, and one more node for the rest. */
int shape_spread(struct pool *pool, struct shape *shape, uint32_t per_node, struct errmsg *err);
/* The nodes that the job counts as having before it is placed (Torque's nodect): parts that name
 * one host count apart, and procs=N counts 0. */
uint64_t shape_node_count(const struct shape *shape);

#endif
