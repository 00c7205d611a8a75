/* list.h: the separated lists that Torque's values are made of. */
#ifndef NODESPEC_LIST_H
#define NODESPEC_LIST_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

#include <stdint.h>

/* Cuts the next item, without its blanks, off *rest, in place. NULL after the last. */
char *list_next(char **rest, const char *separators);
/* Cuts "key=value" in two, in place, and returns the value; NULL if there is no '='. Afterwards
 * item is the key. A pair of quotes around the value goes too. */
char *list_value(char *item);

/* Reads the number in "key=text", from min to max. A malformed one fails with status. */
int list_count(const char *key, const char *text, uint32_t min, uint32_t max, int status,
               uint32_t *count, struct errmsg *err);
/* Adds each name in text, which lists them with any of ":,&", to names. */
int list_names(struct pool *pool, const char *text, struct words *names, struct errmsg *err);
/* Whether text, which may be NULL, offers a choice of names: a|b. */
bool list_is_choice(const char *text);
/* Adds each name of such a text to names. */
int list_choice(struct pool *pool, const char *text, struct words *names, struct errmsg *err);

#endif
