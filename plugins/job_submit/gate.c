#include "plugins/job_submit/gate.h"

#include "lib/plan/constraint.h"
#include "plugins/job_submit/background/pass.h"

/* Longer than the pass's pause on any but the longest queues. If no pass comes, this is all that
 * the job loses. */
enum { GATE_SECONDS = 20 };

static bool has_exclusions(const struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->components[i].excluded && *plan->components[i].excluded)
            return true;
    return false;
}

int gate_new_job(job_desc_msg_t *job, const struct plan *plan, struct record *record,
                 struct pool *pool)
{
    time_t now;

    if (plan->count == 1 && !constraint_has_counts(plan->components[0].features))
        return 0;
    pass_wake();
    if (has_exclusions(plan)) {
        record->tending.owners_exclusions = pool_strdup(pool, job->exc_nodes ? job->exc_nodes : "");
        if (!record->tending.owners_exclusions)
            return -1;
    } else {
        record->tending.divides_exclusions = plan->count > 1;
    }
    if (plan->count == 1)
        return 0;
    /* On partly used nodes, backfill's first try can pick nodes that collide, and the start that it
     * then undoes costs minutes. A begin time keeps it away until the pass has matched the job. */
    now = time(NULL);
    if (job->begin_time <= now) {
        job->begin_time = now + GATE_SECONDS;
        record->tending.gate = job->begin_time;
    }
    return 0;
}
