/* resource_table.h: the names and kinds of resources. The rows are in resources.def. */
#ifndef NODESPEC_RESOURCE_TABLE_H
#define NODESPEC_RESOURCE_TABLE_H

#include "lib/util/errmsg.h"

#include <stdbool.h>

enum resource_id {
#define RESOURCE(id, ...) id,
#include "lib/request/resources.def"
    RES_COUNT
};

enum resource_flag {
    RESOURCE_SHAPE = 1,   /* says which slots the job wants: one of these replaces all of them */
    RESOURCE_ORDERED = 2, /* has an amount, so a minimum or maximum makes sense */
    RESOURCE_SITE = 4,    /* only a queue may set it */
    RESOURCE_LONG = 8,    /* may list thousands of hosts, so it has a larger limit of length */
};

const char *resource_name(enum resource_id id);
bool resource_is(enum resource_id id, enum resource_flag flag);
/* The id for a name in any letter case. On failure returns -1; err names the nearest resource. */
int resource_find(const char *name, struct errmsg *err);
/* The same, but a RESOURCE_SITE name fails too. */
int resource_find_for_job(const char *name, struct errmsg *err);

#endif
