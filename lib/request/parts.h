/* parts.h: what the parsers of nodes= and select= share. Private to lib/request. */
#ifndef NODESPEC_PARTS_H
#define NODESPEC_PARTS_H

#include "lib/request/shape.h"
#include "lib/util/builder.h"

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
/* Adds a property or host name, which is borrowed. */
int part_add_word(struct pool *pool, struct part *part, const char *word, struct errmsg *err);
/* Fills pieces and slots, and checks them against the limits. */
int parts_total(struct shape *shape, struct errmsg *err);

#endif
