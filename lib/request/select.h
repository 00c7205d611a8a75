/* select.h: PBS Pro's select= and place= values. */
#ifndef NODESPEC_SELECT_H
#define NODESPEC_SELECT_H

#include "lib/request/parts.h"

/* Reads text such as "2:ncpus=4:mem=1gb", as nodespec_parse() does its own. */
int select_parse(struct pool *pool, const char *text, struct shape *shape, const char **tidy,
                 struct errmsg *err);
/* Reads text such as "scatter:excl" into shape. */
int place_parse(struct pool *pool, const char *text, struct shape *shape, struct errmsg *err);

#endif
