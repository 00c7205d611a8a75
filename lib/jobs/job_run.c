#include "lib/jobs/job_run.h"

#include "lib/jobs/job_control.h"
#include "lib/jobs/job_holds.h"

/* Just below the numbers that have a meaning of their own to Slurm. */
#define TOP_PRIORITY UINT32_C(0xfffffff0)

static int check_run(const struct job *job, const void *policy, struct job_change *change,
                     struct errmsg *err)
{
    const struct queue *queue = policy_queue(policy, job->queue);

    if (job_require_waiting(job, err) < 0 ||
        job_change_needs_operator(change, job, "run a job by hand", err) < 0)
        return -1;
    if (queue && queue->routing)
        return errmsg_set(err, STATUS_BAD_STATE,
                          BAD_STATE "it waits in routing queue %s; move it with qmove first",
                          job->queue);
    return 0;
}

static int plan_run(const struct job *job, const void *policy, struct job_change *change,
                    struct errmsg *err)
{
    job_desc_msg_t mark = job_update_nothing(), release = mark, raise = mark;
    struct job_notes notes = job->notes;

    if (check_run(job, policy, change, err) < 0)
        return -1;
    /* The mark goes first, or the controller would put its hold back. Slurm takes no priority for a
     * job that is held. */
    mark.site_factor = QRUN_SITE_FACTOR;
    release.priority = INFINITE;
    release.dependency = "";
    release.begin_time = job->reader->now;
    raise.priority = TOP_PRIORITY;
    notes.user_hold = false;
    if (job_change_update(change, job, mark, &notes, err) < 0 ||
        job_change_update(change, job, release, NULL, err) < 0)
        return -1;
    return job_change_update(change, job, raise, NULL, err);
}

struct job_action job_action_may_run(const struct policy *policy)
{
    return (struct job_action){.plan = check_run, .arguments = policy};
}

struct job_action job_action_run(const struct policy *policy)
{
    return (struct job_action){.plan = plan_run, .arguments = policy};
}
