/* review.h: what a site's other submit plugins changed in a component between our two turns. A new
 * partition, time, account, QOS, reservation, memory or property is planned again. Other counts of
 * nodes, CPUs or GPUs are refused, as the job would not get what it asked for. */
#ifndef NODESPEC_REVIEW_H
#define NODESPEC_REVIEW_H

#include "lib/policy/resolve.h"
#include "lib/slurm/compat.h"

struct review {
    struct pool *pool;
    struct errmsg *err;
    const struct policy *policy;
    const struct inventory *inventory;
    struct resolution *resolution;
    const job_desc_msg_t *shown; /* the component as we passed it on */
    job_desc_msg_t *job;         /* as it came back */
};

/* Whether the plugins changed anything that a plan rests on. */
bool review_finds_change(const job_desc_msg_t *shown, const job_desc_msg_t *job);

/* Plans the job again, and writes the new plan into its first component. */
int review_first(const struct review *review);
/* For a later component. judged is the first as it came back, and leader as it was accepted. */
int review_later(const struct review *review, size_t component, const job_desc_msg_t *judged,
                 const job_desc_msg_t *leader);

#endif
