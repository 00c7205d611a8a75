/* logged_request.h: the request that the owner of a logged job would send today. */
#ifndef NODESPEC_OLD_LOGGED_REQUEST_H
#define NODESPEC_OLD_LOGGED_REQUEST_H

#include "lib/oldsite/job_log.h"
#include "lib/policy/policy.h"

/* Reads the job as qsub reads its options, and fails where qsub would. The request lives in the
 * pool, and borrows from the job and the policy. */
int logged_request(const struct logged_job *job, const struct policy *policy, struct pool *pool,
                   struct request *request, struct errmsg *err);

#endif
