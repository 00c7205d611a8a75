/* accept.h: writes a resolved request into Slurm's description of the job. Between the two steps
 * for a component, a site's other plugins may judge it. */
#ifndef NODESPEC_ACCEPT_H
#define NODESPEC_ACCEPT_H

#include "lib/formats/exchange.h"
#include "lib/policy/resolve.h"
#include "lib/slurm/compat.h"

/* Sets what holds for the whole job, such as its partition and time, on the first component. */
void accept_describe(const struct resolution *resolution, job_desc_msg_t *job);
/* Sets the licences that the request names. */
int accept_licences(const struct resolution *resolution, job_desc_msg_t *job, struct pool *pool,
                    struct errmsg *err);
/* Adds what is nobody's to judge, such as the record, to the first component, and fills answer. */
int accept_finish(struct resolution *resolution, job_desc_msg_t *job, struct pool *pool,
                  struct answer *answer, struct errmsg *err);
/* Gives a later component all that it must have in common with the first. */
void accept_follow(const job_desc_msg_t *leader, job_desc_msg_t *job);

#endif
