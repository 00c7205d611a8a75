/* parts.h: the slots that a job asks for, as a list of parts. */
#ifndef NODESPEC_PARTS_H
#define NODESPEC_PARTS_H

#include "lib/request/resource_table.h"
#include "lib/util/builder.h"
#include "lib/util/words.h"

#include <stdint.h>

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
    bool names_memory;  /* it has a mem= of its own, and no share of the job's */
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

/* The rest is what the parsers of nodes= and select= share. */

/* Reads one item of a part; value is NULL for an item with no '='. Returns 0, or -1 and fills err.
 */
typedef int part_item_fn(struct pool *pool, struct part *part, const char *key, const char *value,
                         bool first, struct errmsg *err);

/* Cuts text into parts at '+' and items at ':'. It reads a leading count itself, and passes the
 * other items to read_item. The tidy text is added to tidy. */
int parts_parse(struct pool *pool, const char *text, part_item_fn *read_item, struct shape *shape,
                struct builder *tidy, struct errmsg *err);
/* Reads a number into *field, which must still be 0. */
int part_count(const char *key, const char *value, uint32_t min, uint32_t *field,
               struct errmsg *err);
/* Reads the size in mem=, which must not have been given before. */
int part_memory(struct part *part, const char *value, struct errmsg *err);
/* Adds a property or host name, which is borrowed. */
int part_add_word(struct pool *pool, struct part *part, const char *word, struct errmsg *err);
/* Fills pieces and slots, and checks them against the limits. */
int parts_total(struct shape *shape, struct errmsg *err);

#endif
