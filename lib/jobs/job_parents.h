/* job_parents.h: the jobs that a dependency names. Slurm takes one that it does not know as met,
 * however it ended, and whether or not it ever existed. */
#ifndef NODESPEC_JOB_PARENTS_H
#define NODESPEC_JOB_PARENTS_H

#include "lib/jobs/job_reader.h"
#include "lib/request/depend.h"

/* What is left for Slurm to wait for, in its form; empty if nothing is. Jobs that the controller
 * has forgotten are judged from the database. Fails for one that is unknown, or ended in the wrong
 * way. */
const char *job_parents_judge(struct job_reader *reader, struct pool *pool,
                              const struct depend *depend, struct errmsg *err);

#endif
