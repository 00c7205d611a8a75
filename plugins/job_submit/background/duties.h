/* duties.h: what the background pass does in each round. A duty logs its own failures, and calls
 * round_look_again() for as long as it has jobs to look after. */
#ifndef NODESPEC_DUTIES_H
#define NODESPEC_DUTIES_H

#include "plugins/job_submit/background/round.h"

/* Counts each queue's jobs, while the policy limits them: see tally.h. */
void count_jobs(struct round *round);
/* Judges and makes the changes that commands have asked for, and routes the jobs that wait for it.
 */
void judge_changes(struct round *round);
/* Holds the waiting jobs of stopped queues, and releases those of started ones. */
void hold_for_queues(struct round *round);
/* Releases or deletes the jobs that wait for a dependency which Slurm lacks. */
void watch_dependencies(struct round *round);
/* Requeues or ends, whole, the jobs that have lost some of their components. */
void mend_split_jobs(struct round *round);
/* Steers waiting jobs of unlike parts to their earliest placement. */
void tend_waiting_jobs(struct round *round);
/* Moves waiting jobs of unlike parts into and out of magnetic reservations. */
void follow_magnets(struct round *round);

#endif
