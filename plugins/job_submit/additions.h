/* additions.h: excluded nodes and GPUs that a job has beside its request, from sbatch's options or
 * from a site's submit plugin. The planner does not see them, and Slurm checks each component
 * alone, so both would accept a job that they leave too few nodes. */
#ifndef NODESPEC_ADDITIONS_H
#define NODESPEC_ADDITIONS_H

#include "lib/policy/resolve.h"
#include "lib/slurm/compat.h"

/* What one component has in all, before the planner's exclusions join it. */
struct addition {
    const char *excluded; /* a host list, or NULL */
    uint32_t gpus;        /* on each node */
};

/* Notes what a component has, in additions[index]. Those before it must have been noted. Takes the
 * planner's exclusions from the component if it would not fit with them; the background pass makes
 * new ones. At the last component, refuses a job that no longer fits. */
int additions_review(struct pool *pool, struct resolution *resolution, struct addition *additions,
                     size_t index, const job_desc_msg_t *job, struct errmsg *err);

#endif
