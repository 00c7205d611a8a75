/* places.h: a new job's place in a queue that limits how many it holds. */
#ifndef NODESPEC_PLACES_H
#define NODESPEC_PLACES_H

#include "lib/formats/exchange.h"
#include "lib/policy/resolve.h"

/* Each does nothing unless the policy has such limits. Between these two, no other job takes a
 * place. */
void places_begin(const struct policy *policy);
void places_end(const struct policy *policy);

/* Fills who->occupancy. Returns 1; or 0 if there is no count yet, and answer says to ask again; or
 * -1. */
int places_read(const struct policy *policy, uid_t uid, struct pool *pool, struct submitter *who,
                struct answer *answer, struct errmsg *err);
/* After a refusal: whether it was for want of room, by a count from before the client first asked.
 * If so, answer says to ask again. */
bool places_await_count(const struct question *question, const struct errmsg *refusal,
                        struct answer *answer);
/* For a job that is accepted. */
int places_take(const struct policy *policy, uid_t uid, const struct resolution *resolution,
                struct errmsg *err);

#endif
