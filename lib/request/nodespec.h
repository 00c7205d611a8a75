/* nodespec.h: Torque's nodes= value. */
#ifndef NODESPEC_REQUEST_NODESPEC_H
#define NODESPEC_REQUEST_NODESPEC_H

#include "lib/request/parts.h"

/* Reads text such as "1:master+4:compute:ppn=2". All that it returns lives in the pool; *tidy is
 * the text without blanks and with keywords in lower case. */
int nodespec_parse(struct pool *pool, const char *text, struct shape *shape, const char **tidy,
                   struct errmsg *err);

#endif
