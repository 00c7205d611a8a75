/* refusals.h: one line in the controller's log for each job that the plugin refuses, and the
 * lines of hooks. */
#ifndef NODESPEC_REFUSALS_H
#define NODESPEC_REFUSALS_H

#include "lib/slurm/compat.h"
#include "lib/util/errmsg.h"
#include "lib/util/words.h"

/* queue is NULL if the job got no further than asking for the default. Of a flood from one user,
 * only some are logged, and the next line counts the rest. Returns whether this one was. */
bool refusal_log(const job_desc_msg_t *job, const char *queue, const struct errmsg *cause);
/* Writes what hooks gave to log(). */
void hook_lines_log(const job_desc_msg_t *job, const struct words *lines);

#endif
