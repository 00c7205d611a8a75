/* parts.h: what the parsers of nodes= and select= share. Private to lib/request. */
#ifndef NODESPEC_PARTS_H
#define NODESPEC_PARTS_H

#include "lib/request/shape.h"
#include "lib/util/builder.h"

/* Reads one item of a chunk; value is NULL for an item with no '='. Returns 0, or -1 and fills err.
 */
typedef int chunk_item_fn(struct pool *pool, struct chunk *chunk, const char *key,
                          const char *value, bool first, struct errmsg *err);

/* Cuts text into chunks at '+' and items at ':'. It reads a leading count itself, and passes the
 * other items to read_item. The tidy text is added to tidy. */
int chunks_parse(struct pool *pool, const char *text, chunk_item_fn *read_item, struct shape *shape,
                 struct builder *tidy, struct errmsg *err);
/* Reads a number into *field, which must still be 0. */
int chunk_count(const char *key, const char *value, uint32_t min, uint32_t *field,
                struct errmsg *err);
/* Adds a property or host name, which is borrowed. */
int chunk_add_word(struct pool *pool, struct chunk *chunk, const char *word, struct errmsg *err);
/* Fills pieces and slots, and checks them against the limits. */
int chunks_total(struct shape *shape, struct errmsg *err);

#endif
