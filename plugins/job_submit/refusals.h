/* refusals.h: one line in the controller's log for each job that the plugin refuses. */
#ifndef NODESPEC_REFUSALS_H
#define NODESPEC_REFUSALS_H

#include "lib/slurm/compat.h"
#include "lib/util/errmsg.h"

/* queue is NULL if the job got no further than asking for the default. Of a flood from one user,
 * only some are logged, and the next line counts the rest. */
void refusal_log(const job_desc_msg_t *job, const char *queue, const struct errmsg *cause);

#endif
