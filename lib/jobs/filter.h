/* filter.h: chooses jobs by their attributes, for qstat, qselect and libtorque. */
#ifndef NODESPEC_FILTER_H
#define NODESPEC_FILTER_H

#include "lib/jobs/job.h"

/* In the order of Torque's enum batch_op, from its EQ on. */
enum relation { IS_EQ, IS_NE, IS_GE, IS_GT, IS_LE, IS_LT };

/* A job must meet all of its conditions. Starts as {0}, which takes every job. */
struct filter {
    struct condition *first;
};

/* name is one of qstat -f's, or User_List. For that, job_state and queue, value lists choices.
 * resource is NULL but for Resource_List. The filter lives in the pool, and borrows the texts. */
int filter_add(struct filter *filter, struct pool *pool, const char *name, const char *resource,
               enum relation relation, const char *value, struct errmsg *err);
int filter_test(const struct filter *filter, const struct job *job, bool *taken,
                struct errmsg *err);
/* Whether it takes the jobs of one user alone, so that no others need be loaded. */
bool filter_only_user(const struct filter *filter, uid_t *uid);

/* Whether a list with commas holds name. "@host" after an entry does not count. */
bool name_list_has(const char *list, const char *name);

#endif
