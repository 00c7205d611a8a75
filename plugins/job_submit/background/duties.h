/* duties.h: what the background pass does in each round. A duty logs its own failures, and calls
 * round_look_again() for as long as it has jobs to look after. */
#ifndef NODESPEC_DUTIES_H
#define NODESPEC_DUTIES_H

#include "plugins/job_submit/background/round.h"

/* Releases the jobs that were held because their queue was not started. */
void release_started_queues(struct round *round);

#endif
