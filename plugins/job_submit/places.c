#include "plugins/job_submit/places.h"

#include "lib/policy/room.h"
#include "plugins/job_submit/background/pass.h"
#include "plugins/job_submit/background/tally.h"
#include "plugins/job_submit/background/thread.h"

#include <sys/param.h>

/* sbatch cannot say when it first asked, and sleeps a second or two before it asks again. */
#define SBATCH_SLACK (3 * THREAD_SECOND)

void places_begin(const struct policy *policy)
{
    if (policy_limits_jobs(policy))
        tally_lock();
}

void places_end(const struct policy *policy)
{
    if (policy_limits_jobs(policy))
        tally_unlock();
}

int places_read(const struct policy *policy, uid_t uid, struct pool *pool, struct submitter *who,
                struct answer *answer, struct errmsg *err)
{
    if (!policy_limits_jobs(policy))
        return 1;
    if (tally_exact_until())
        return tally_read(uid, pool, who) < 0 ? errmsg_nomem(err) : 1;
    pass_wake_for_command();
    answer->verdict = VERDICT_AGAIN;
    return 0;
}

bool places_await_count(const struct question *question, const struct errmsg *refusal,
                        struct answer *answer)
{
    uint64_t now = thread_clock(), since = question->since ? question->since : now;

    if (!error_is_full(refusal))
        return false;
    if (question->request.submitted_by == BY_SBATCH)
        since = now - MIN(now, SBATCH_SLACK);
    if (tally_exact_until() >= since)
        return false;
    pass_wake();
    answer->verdict = VERDICT_AGAIN;
    answer->since = since;
    return true;
}

int places_take(const struct policy *policy, uid_t uid, const struct resolution *resolution,
                struct errmsg *err)
{
    /* The pass routes such a job or follows its dependency, and counts any other. */
    if (resolution->decision.unrouted || resolution->record.awaits_jobs ||
        policy_limits_jobs(policy))
        pass_wake();
    if (!policy_limits_jobs(policy))
        return 0;
    return tally_take_place(resolution->record.queue, uid, MAX(resolution->request.array_size, 1),
                            ARRIVAL_NEW, err);
}
