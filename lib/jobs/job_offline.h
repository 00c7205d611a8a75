/* job_offline.h: which of the nodes that would suit a waiting job are offline or down. */
#ifndef NODESPEC_JOB_OFFLINE_H
#define NODESPEC_JOB_OFFLINE_H

#include "lib/jobs/job.h"

struct offline_nodes {
    const char *hosts; /* a host list; NULL if there are none, or it cannot be told */
    bool needed;       /* the job could not start without them, even on an idle cluster */
};

/* The result lasts as long as the job. */
struct offline_nodes job_offline_nodes(const struct job *job, const struct inventory *inventory);

/* A flag for each of the inventory's nodes: whether the owner has excluded it from every component.
 * *flags may be NULL if there is no such node. Only for a job from the controller. */
int job_excluded_nodes(const struct job *job, const struct inventory *inventory, const bool **flags,
                       struct errmsg *err);

/* The host that a part names, or NULL. */
const struct node *part_named_host(const struct inventory *inventory, const struct part *part);
/* Whether an idle node of the class could hold one piece of a part that names no host. */
bool part_suits_class(const struct inventory *inventory, const struct partition *partition,
                      const struct node_class *class, const struct part *part);

/* The properties of feature=a|b, which are in no part's words; none if there is no such choice. */
int feature_choice(struct pool *pool, const struct resources *resources, struct words *choice,
                   struct errmsg *err);
/* Whether the class has one of them. An empty choice suits any. */
bool choice_suits_class(const struct inventory *inventory, const struct node_class *class,
                        const struct words *choice);

#endif
