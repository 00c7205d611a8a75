/* licence_list.h: the value of Moab's gres= or software=. */
#ifndef NODESPEC_LICENCE_LIST_H
#define NODESPEC_LICENCE_LIST_H

#include "lib/util/builder.h"
#include "lib/util/errmsg.h"

#include <stdint.h>

/* Reads text such as "matlab:2%comsol", in which '+' or '@' may stand for ':'. Adds each licence to
 * list in Slurm's form. The names gpu and gpus are no licences: their count goes to *gpus. */
int licence_list_parse(struct pool *pool, const char *text, struct builder *list, uint32_t *gpus,
                       struct errmsg *err);

#endif
