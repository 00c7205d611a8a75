/* narrowing.h: excludenodes= and feature=a|b, which rule nodes out for the whole job. The job is
 * planned on an inventory without those nodes, so that no other stage has to know of them. */
#ifndef NODESPEC_NARROWING_H
#define NODESPEC_NARROWING_H

#include "lib/plan/component.h"
#include "lib/request/resources.h"

struct narrowing {
    struct inventory *inventory; /* to be destroyed by the caller; it borrows from the whole one */
    const char *choice;          /* of features, as Slurm writes it; or NULL */
    const char *avoided;         /* a host list; or NULL */
};

bool narrowing_is_asked(const struct resources *resources);
int narrowing_create(struct pool *pool, const struct resources *resources,
                     const struct inventory *whole, struct narrowing *narrowing,
                     struct errmsg *err);
/* Has Slurm rule out the same nodes for a component. */
int narrowing_apply(struct pool *pool, const struct narrowing *narrowing,
                    struct component *component, struct errmsg *err);

#endif
