/* job_census.h: for each part of a waiting job, the nodes that match it and what they are doing. */
#ifndef NODESPEC_JOB_CENSUS_H
#define NODESPEC_JOB_CENSUS_H

#include "lib/jobs/nodes.h"
#include "lib/request/shape.h"

/* Each node that matches is in one of the four. */
struct part_census {
    struct part part;
    bool may_share; /* its pieces need not have a node each */
    uint32_t free, busy, down, reserved;
};

struct job_census {
    struct part_census *parts;
    size_t count;
    struct words choice; /* every part needs one of these properties, if there are any */
};

/* properties are those that the job's queue asks of every part, or NULL. A node is free if it has
 * room for one piece of the part now. The result lasts as long as the job. */
int job_census(const struct job *job, const struct inventory *inventory, const char *properties,
               const struct node_table *nodes, struct job_census *census, struct errmsg *err);

#endif
