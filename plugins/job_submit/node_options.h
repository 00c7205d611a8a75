/* node_options.h: sbatch's options that say how each node is chosen or used. sbatch gives an option
 * to one component, where a user of nodespec-sbatch means the whole job. */
#ifndef NODESPEC_NODE_OPTIONS_H
#define NODESPEC_NODE_OPTIONS_H

#include "lib/slurm/compat.h"

/* Gives them to a later component. leader comes from descriptor_copy(). */
void node_options_follow(const job_desc_msg_t *leader, job_desc_msg_t *job);

#endif
