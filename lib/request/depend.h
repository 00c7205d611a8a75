/* depend.h: Torque's -W depend= as Slurm's --dependency. */
#ifndef NODESPEC_DEPEND_H
#define NODESPEC_DEPEND_H

#include "lib/request/jobid.h"
#include "lib/util/pool.h"

enum { DEPEND_MAX_JOBS = 8192 };

struct depend_parent {
    const char *type; /* Slurm's: after, afterok, afternotok or afterany */
    struct jobid id;
    bool must_be_array;
    /* Torque's afternotokarray wants every element to fail, where Slurm's wants one. So the caller
     * must add ",afternotok:ID_INDEX" for each element. */
    bool all_must_fail;
};

struct depend {
    const char *text;  /* as it was given; borrowed */
    const char *slurm; /* such as afterok:12:13_4,afterany:14 */
    struct depend_parent *parents;
    size_t count;
    bool needs_elements; /* some parent has all_must_fail */
};

/* Reads text such as "afterok:12.head:13[4],afteranyarray:14[]". The result lives in the pool. */
int depend_parse(struct pool *pool, const char *text, struct depend *depend, struct errmsg *err);

#endif
