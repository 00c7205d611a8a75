/* backing.h: whether Slurm enforces a queue's limits. Slurm counts running jobs, so max_running and
 * its kin hold only through a QOS. qmgr and the doctor both ask here. */
#ifndef NODESPEC_BACKING_H
#define NODESPEC_BACKING_H

#include "lib/policy/policy.h"
#include "lib/qmgr/qos_limits.h"

struct backing_site {
    const struct policy *policy;
    const struct inventory *inventory;
    const char *licences; /* slurm.conf's Licenses; may be NULL */
};

struct backing {
    enum { BACKING_NOT_NEEDED, BACKING_FULL, BACKING_PARTIAL, BACKING_NONE } state;
    const char *setting; /* such as max_user_run */
    const char *finding; /* a sentence that names the queue and the setting */
    struct words steps; /* commands and edits, in order, that put the limit in force as it is set */
};

/* Checks one limit on running jobs, of a queue or with NULL of the server. The result is in the
 * pool. Fails if memory runs out. */
int backing_check(const struct backing_site *site, const struct queue *queue,
                  enum limit_scope scope, struct pool *pool, struct backing *backing);

/* Adds the steps that put limits on the QOS of a queue's partition, making one if need be. */
int backing_steps(const struct backing_site *site, const struct partition *partition,
                  const struct qos_limits *limits, struct pool *pool, struct words *steps);

#endif
