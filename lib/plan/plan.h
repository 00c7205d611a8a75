/* plan.h: a shape and an inventory give Slurm job components, or a refusal. A pure function. */
#ifndef NODESPEC_PLAN_H
#define NODESPEC_PLAN_H

#include "lib/plan/component.h"
#include "lib/plan/rules.h"
#include "lib/request/request.h"
#include "lib/request/shape.h"

struct plan {
    struct component *components;
    size_t count;
    struct span *order; /* none if the node file lists the components in turn */
    size_t order_count;
    enum sharing sharing;
    bool shares_cores;  /* a slot may be a hardware thread, so that ranks outnumber cores */
    bool is_counted;    /* one component holds unlike parts, by counted features */
    const char *magnet; /* a magnetic reservation that the job must name; NULL if there is none */
    bool may_be_stale; /* after a refusal: a newer inventory could lift it, as of a name it lacks */
    bool tight; /* it names a reservation that the inventory lacks, so a newer one may change it */
};

/* Plans a resolved request in a partition of the inventory. The plan lives in the pool, and keeps
 * no pointer into the inventory. */
int plan_create(struct pool *pool, const struct request *request, const struct plan_rules *rules,
                const struct inventory *inventory, const struct partition *partition,
                struct plan *plan, struct errmsg *err);

/* Whether a reservation is open to the owner's jobs. association, which may be NULL, is the job's.
 */
bool reservation_admits(const struct reservation_terms *terms, const struct job_owner *owner,
                        const struct association *association);

#endif
