/* decision.h: what the policy has decided about one job. */
#ifndef NODESPEC_DECISION_H
#define NODESPEC_DECISION_H

#include "lib/plan/plan.h"
#include "lib/util/words.h"

/* A string that the policy does not give is NULL. */
struct decision {
    const char *queue;       /* where the job stays */
    const char *first_queue; /* where it was sent, if it was routed from there */
    const struct partition *partition;
    const char *qos, *account; /* the queue's, for a job that names none */
    struct plan_rules rules;
    bool stopped;  /* the job is held: for its queue, or after resolve.h for a dependency */
    bool unrouted; /* it waits in a routing queue; the rest is as for its likeliest destination */
    bool spools_output;     /* it is delivered when the job ends */
    const char *workers;    /* the worker profile, as a JSON object */
    struct words variables; /* NAME=value, for the job */
    struct words notices;   /* for the user */
    struct words log; /* from hooks, for the controller's log; also for a job that is refused */
    unsigned account_line; /* where a hook set the account; 0 if none did */
    unsigned queue_line;   /* where a hook set the queue; 0 if none did */
    bool hook_failed;      /* the refusal is a fault in the policy, so it belongs in the log */
};

#endif
