/* limits.h: the limits on a job's processes. They are set here, and not by the SPANK plugin, as
 * Slurm replaces a task's limits after the plugin has run, and still writes to its own log. */
#ifndef NODESPEC_STARTER_LIMITS_H
#define NODESPEC_STARTER_LIMITS_H

#include "lib/start/brief.h"
#include "lib/start/descendants.h"

/* For this process, which is about to run the user's program. A failure ends it. */
void limits_apply(const struct process_limits *limits);

/* Whether a starter has to stay and count CPU time. */
bool limits_count_cpu(const struct process_limits *limits);
/* cput is a sum over all nodes. A step's task signals the first starter for each share of it that
 * it has used, so that a job of any size sends at most a hundred signals. */
int64_t limits_cpu_share(const struct process_limits *limits);
bool limits_over_pcput(const struct process_limits *limits, const struct descendants *used);
/* How long until the processes could pass pcput, or use seconds_left more of CPU time. */
double limits_next_look(const struct brief *brief, const struct descendants *used,
                        double seconds_left);

#endif
