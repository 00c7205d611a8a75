/* job_finder.h: loads the jobs that are named, each by a call of its own or, where they are many,
 * all by one. */
#ifndef NODESPEC_JOB_FINDER_H
#define NODESPEC_JOB_FINDER_H

#include "lib/slurm/job_table.h"

/* Starts as {.expected = how many are named, .hosts = as in struct job_scope}. Release its table.
 */
struct finder {
    size_t expected;
    bool hosts, has_all;
    struct job_table table;
};

/* After these the table holds those jobs, as far as the controller knows them, and maybe more. */
int job_finder_load(struct finder *finder, struct job_scope scope, struct errmsg *err);
int job_finder_load_for(struct finder *finder, uint32_t number, struct errmsg *err);

#endif
