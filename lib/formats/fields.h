/* fields.h: a struct as one line of KEY=VALUE words, described by a table.
 *
 * Any byte of a value but a letter, a digit and a few harmless marks is written as %XX. So the line
 * can stand in a script's comment, in a variable, or between single quotes in any shell. */
#ifndef NODESPEC_FIELDS_H
#define NODESPEC_FIELDS_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

enum field_kind {
    FIELD_TEXT,   /* const char * */
    FIELD_NUMBER, /* int64_t */
    FIELD_FLAG,   /* bool */
    FIELD_LIST,   /* struct words; the key is repeated */
};

/* A table of these ends with a row that has no key. */
struct field {
    const char *key;
    enum field_kind kind;
    size_t offset;
};

/* Leaves out what is NULL, 0 or false. Each word ends in a blank, so that lines can be joined.
 * Returns NULL if memory runs out. */
char *fields_encode(struct pool *pool, const struct field *table, const void *object);
/* Sets the members that the first line of text names, with strings in the pool. A later word wins,
 * and a key that the table lacks is passed over, as a later release may have written it. */
int fields_decode(struct pool *pool, const struct field *table, const char *text, void *object,
                  struct errmsg *err);

#endif
