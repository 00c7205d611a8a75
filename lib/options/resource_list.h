/* resource_list.h: the value of -l, and Moab's extensions in -W x=. */
#ifndef NODESPEC_RESOURCE_LIST_H
#define NODESPEC_RESOURCE_LIST_H

#include "lib/request/resources.h"

/* These two check the names and keep the values unchecked in raw, as a later option may replace a
 * bad one. Once an option names a shape, that of the directives goes. */
int resource_list_read(struct pool *pool, const char *text, struct origin origin,
                       struct resources *raw, struct errmsg *err);
int resource_list_read_moab(struct pool *pool, const char *text, struct origin origin,
                            struct resources *raw, struct errmsg *err);

/* Checks each value of raw in place. On failure *fault, unless NULL, is that value's origin. */
int resource_list_check(struct pool *pool, struct resources *raw, struct origin *fault,
                        struct errmsg *err);

#endif
