/* holds.h: the controller's own hold, on a job whose queue is stopped or has yet to route it, or
 * that waits for a dependency which Slurm lacks. Slurm takes that hold for the owner's, and keeps
 * only one. So the record says that it is ours, and whether the owner's lies under it. */
#ifndef NODESPEC_HOLDS_H
#define NODESPEC_HOLDS_H

#include "plugins/job_submit/background/round.h"

bool holds_are_ours(const struct record *record);
/* Marks a record that is about to be written, if the queue that it names keeps the job waiting. */
void holds_mark(struct record *record, const struct job *job, const struct policy *policy);
/* Holds each component that is not held, or releases each that has no system hold. */
int holds_send(struct round *round, const struct job *job, bool hold, struct errmsg *err);
/* Writes a record whose marks have changed, and holds or releases the job to match. */
int holds_settle(struct round *round, const struct job *job, struct record *record,
                 struct errmsg *err);

#endif
