/* queue_report.h: the attributes of a queue and of the server, as qstat -Qf and -Bf show them. */
#ifndef NODESPEC_QUEUE_REPORT_H
#define NODESPEC_QUEUE_REPORT_H

#include "lib/jobs/report.h"
#include "lib/policy/policy.h"

#define TALLY_STATES "TQHWREC"

/* Jobs in each of TALLY_STATES, and in all. Each element of an array counts. */
struct tally {
    uint64_t in_state[sizeof TALLY_STATES - 1], total;
};

struct queue_summary {
    struct queue queue;
    struct tally tally;
};

/* Counts jobs that are in one of Torque's states. */
void tally_add(struct tally *tally, char state, uint64_t count);

/* Lowers a longest walltime, which need not be set, to the MaxTime of the queue's partition. Fails
 * if memory runs out. */
int queue_bound_walltime(const struct queue *queue, const struct inventory *inventory,
                         struct pool *pool, struct resource *most);

/* Both show every setting that qmgr lists, and the counts of jobs. */
int queue_report(const struct policy *policy, const struct inventory *inventory,
                 const struct queue_summary *summary, struct pool *pool, struct report *report,
                 struct errmsg *err);
int server_report(const struct policy *policy, const struct inventory *inventory,
                  const struct queue_summary *summary, struct pool *pool, struct report *report,
                  struct errmsg *err);

#endif
