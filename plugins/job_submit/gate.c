#include "plugins/job_submit/gate.h"

#include "lib/plan/constraint.h"
#include "plugins/job_submit/background/pass.h"

/* Longer than the pass's pause on any but the longest queues. If no pass comes, this is all that
 * the job loses. */
enum { GATE_SECONDS = 20 };

void gate_new_job(job_desc_msg_t *job, const struct plan *plan, struct record *record)
{
    time_t now;

    if (plan->count == 1 && !constraint_has_counts(plan->components[0].features))
        return;
    pass_wake();
    if (plan->count == 1)
        return;
    record->tending.divides_exclusions = true;
    /* On partly used nodes, backfill's first try can pick nodes that collide, and the start that it
     * then undoes costs minutes. A begin time keeps it away until the pass has matched the job. */
    now = time(NULL);
    if (job->begin_time <= now) {
        job->begin_time = now + GATE_SECONDS;
        record->tending.gate = job->begin_time;
    }
}
