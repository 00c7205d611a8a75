/* resolve.h: the whole decision on a request, the same for the controller and for a dry run. */
#ifndef NODESPEC_RESOLVE_H
#define NODESPEC_RESOLVE_H

#include "lib/formats/record.h"
#include "lib/policy/policy.h"

struct resolution {
    struct request request; /* with the policy's values added */
    struct decision decision;
    const char *account, *qos; /* the job's own, or else its queue's; NULL leaves one to Slurm */
    struct plan plan;
    struct record record;
};

/* Applies the policy, plans, and makes the record. The result lives in the pool, apart from
 * decision.partition and what it borrows from request. */
int resolve_request(struct policy *policy, struct pool *pool, const struct inventory *inventory,
                    const struct submitter *who, const struct request *request,
                    struct resolution *result, struct errmsg *err);

/* Its two steps. The caller may change the result between them, and may repeat the second. */
int resolve_policy(struct policy *policy, struct pool *pool, const struct inventory *inventory,
                   const struct submitter *who, const struct request *request,
                   struct resolution *result, struct errmsg *err);
int resolve_plan(struct pool *pool, const struct inventory *inventory, struct resolution *result,
                 struct errmsg *err);

#endif
