#include "plugins/job_submit/gate.h"

#include "plugins/job_submit/background/pass.h"

void gate_new_job(job_desc_msg_t *job, const struct plan *plan, struct record *record)
{
    (void)job;
    if (plan->count > 1)
        record->tending.divides_exclusions = true;
    if (plan->count > 1 || plan->components[0].batch_features)
        pass_wake();
}
