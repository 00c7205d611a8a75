/* array.h: the indexes of a job array, as -t and PBS Pro's -J write them. */
#ifndef NODESPEC_ARRAY_H
#define NODESPEC_ARRAY_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

#include <stdint.h>

enum { ARRAY_MAX_INDEX = 4000000 }; /* the most that Slurm's MaxArraySize allows */

struct array {
    const char *slurm; /* for sbatch --array */
    uint32_t size;     /* distinct indexes */
    uint32_t last;     /* the highest index */
    const bool *has;   /* for each index up to last */
};

/* Reads text such as "1-100%5" or "1,3,7-9", and with steps also "1-9:2". */
int array_parse(struct pool *pool, const char *text, bool steps, struct array *array,
                struct errmsg *err);

#endif
