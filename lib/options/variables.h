/* variables.h: the value of qsub's -v. */
#ifndef NODESPEC_VARIABLES_H
#define NODESPEC_VARIABLES_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

/* Reads text such as "A=1,B,C='x,y'" into entries "NAME=value", or "NAME" for one whose value is to
 * come from qsub's environment. A value holds a comma if it is quoted, or after a backslash. */
int variables_parse(struct pool *pool, const char *text, struct words *entries, struct errmsg *err);

#endif
