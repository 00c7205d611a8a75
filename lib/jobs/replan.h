/* replan.h: takes a waiting job through the policy and the planner again, for a move, a change of
 * its resources, or its way out of a routing queue. It works out all that is to be sent, and all
 * that would take it back, and sends nothing. */
#ifndef NODESPEC_REPLAN_H
#define NODESPEC_REPLAN_H

#include "lib/jobs/job_controller.h"
#include "lib/policy/policy.h"
#include "lib/slurm/job_settings.h"

struct replan_site {
    struct policy *policy;
    const struct inventory *inventory;
    const struct submitter *owner;
    const char *script; /* the job's, for hooks; may be NULL */
};

struct replan {
    struct record record;
    struct job_settings *settings, *undo; /* one of each for each of the job's components */
    bool stays_unrouted; /* nothing was asked, and no queue has room for it: the rest is unset */
    bool may_be_stale;   /* after a refusal: it was for a name that the inventory lacks */
};

/* record is the job's, also if that is a native one. A change of nothing routes the job. The result
 * lives in the job's pool. */
int replan_job(const struct replan_site *site, const struct job *job, const struct record *record,
               const struct change *change, struct replan *result, struct errmsg *err);

/* A record for a native job that has none, which only says in which queue it is. */
struct record replan_native_record(const struct job *job);

#endif
