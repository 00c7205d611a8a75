/* filter.h: chooses jobs by their attributes, for qstat, qselect and libtorque. */
#ifndef NODESPEC_FILTER_H
#define NODESPEC_FILTER_H

#include "lib/jobs/job_view.h"

/* In the order of Torque's enum batch_op, from its EQ on. */
enum relation { IS_EQ, IS_NE, IS_GE, IS_GT, IS_LE, IS_LT };

/* A job must meet all of its conditions. Starts as {0}, which takes every job. */
struct filter {
    struct condition *first;
};

/* name is one of qstat -f's, or User_List. For that, job_state and queue, value lists choices.
 * Borrows its arguments, and ends the command if they are not good. */
void filter_add(struct filter *filter, const char *name, const char *resource,
                enum relation relation, const char *value);
bool filter_takes(const struct filter *filter, const struct job_view *view);
/* The least that must be loaded. */
struct job_scope filter_scope(const struct filter *filter);

#endif
