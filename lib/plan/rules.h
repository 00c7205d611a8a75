/* rules.h: all that decides a plan, apart from the request and the cluster. */
#ifndef NODESPEC_RULES_H
#define NODESPEC_RULES_H

#include "lib/plan/inventory.h"
#include "lib/util/words.h"

/* Whose job it is, and to what it is charged. A string that is not known is NULL; for the account
 * and the QOS that means the user's default. */
struct job_owner {
    const char *user;
    struct words groups;
    const char *account, *qos;
};

/* What a site's own submit plugin asks of one component. */
struct adjustment {
    struct memory_rule memory; /* in place of the request's, unless it is 0 */
    struct words properties;   /* as well as the request's */
};

enum limit_checks {
    CHECK_PARTITION, /* only the partition's limits: the plan is for nobody's job in particular */
    CHECK_ALL,       /* also those of the owner, the reservations and the scheduler */
    CHECK_LATER,     /* none that depends on the owner, as another plugin may yet change the QOS */
};

/* {0} is the default. */
struct plan_rules {
    /* How the queue has its jobs placed: */
    bool prefer_single;      /* one Slurm job with counted features, where that is exact */
    bool pack_nodes;         /* like parts of nodes= may share a node */
    bool procs_whole_nodes;  /* procs=N takes its nodes for itself */
    uint32_t procs_per_node; /* procs=N puts this many on each node, and the rest on one more */
    const char *properties;  /* asked of every part; separated by ':' */

    enum limit_checks checks;
    struct job_owner owner;
    const char *reservation; /* that Slurm's job names, if the request has no advres */
    const char *lone_option; /* one that Slurm honours only in a job of one component; or NULL */
    const struct adjustment *adjustments; /* one for each component of an earlier plan */
    size_t adjustment_count;
};

#endif
