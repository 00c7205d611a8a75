/* resettle.h: sends a waiting job's new plan to Slurm, whole or not at all.
 *
 * Slurm takes one update for each component, and could start the job between two. So the first
 * update excludes every node from the first component, which costs the job none of its age, and
 * puts in its record what would take the change back. The last lifts that, and writes the new
 * record. */
#ifndef NODESPEC_RESETTLE_H
#define NODESPEC_RESETTLE_H

#include "lib/jobs/replan.h"
#include "plugins/job_submit/background/round.h"

/* record is the job's; afterwards it is as Slurm has it, on failure too. comment, unless NULL, goes
 * with the last update. */
int resettle_job(struct round *round, const struct job *job, struct record *record,
                 const struct replan *plan, const char *comment, struct errmsg *err);

/* Takes back the change of a job whose record is unsettled, as after a restart. */
int resettle_undo(struct round *round, const struct job *job, struct record *record,
                  struct errmsg *err);

#endif
