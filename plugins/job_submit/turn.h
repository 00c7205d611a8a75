/* turn.h: which of its places in JobSubmitPlugins the plugin is being called in. Listed before and
 * after a site's own plugins, it shapes a job in its first turn and checks their changes in its
 * last.
 */
#ifndef NODESPEC_TURN_H
#define NODESPEC_TURN_H

#include "lib/slurm/compat.h"

enum turn { TURN_ONLY, TURN_FIRST, TURN_BETWEEN, TURN_LAST };

/* Reads JobSubmitPlugins. Slurm calls init() again whenever that changes. */
int turn_start(void);

/* For each call of job_submit(), before anything else. */
enum turn turn_begin(job_desc_msg_t *job);
/* At the end of a first turn. */
void turn_pass_on(job_desc_msg_t *job);

#endif
