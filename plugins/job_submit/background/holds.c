#include "plugins/job_submit/background/holds.h"

#include "lib/jobs/job_change.h"
#include "lib/jobs/job_holds.h"
#include "plugins/job_submit/background/duties.h"

#include <slurm/spank.h>

/* Slurm puts off a requeued job by two minutes, and tells no plugin of it. */
enum { REQUEUE_LOOK_MS = 30000, RETRY_MS = 5000 };

bool holds_are_ours(const struct record *record)
{
    return record->queue_stopped || record->awaits_jobs;
}

void holds_mark(struct record *record, const struct job *job, const struct policy *policy)
{
    if (!policy_holds_queue(policy, record->queue))
        return;
    if (!holds_are_ours(record))
        record->user_hold = (job->holds & HOLD_USER) != 0;
    record->queue_stopped = true;
}

static int send_hold(struct round *round, const slurm_job_info_t *info, bool hold,
                     const struct record *record, struct errmsg *err)
{
    bool by_user = info->priority == 0 && info->state_reason == WAIT_HELD_USER;
    job_desc_msg_t update = job_update_nothing();

    if (hold && info->priority != 0) {
        update.priority = 0;
        update.alloc_sid = ALLOC_SID_USER_HOLD;
    } else if (!hold && by_user) {
        update.priority = INFINITE;
    } else if (!record) {
        return 0;
    }
    return round_store(round, info, &update, record, err);
}

int holds_send(struct round *round, const struct job *job, bool hold, struct errmsg *err)
{
    for (size_t i = 0; i < job->component_count; i++)
        if (send_hold(round, job->source->records[i], hold, NULL, err) < 0)
            return -1;
    return 0;
}

/* A mark goes on first and comes off last, so the next round completes one that is cut short. */
int holds_settle(struct round *round, const struct job *job, struct record *record,
                 struct errmsg *err)
{
    const slurm_job_info_t *first = job_slurm_info(job);
    bool ours = holds_are_ours(record), held;

    if (!holds_are_ours(job->head))
        record->user_hold = (job->holds & HOLD_USER) != 0;
    if (job_was_run_by_hand(job))
        record->user_hold = false;
    held = ours || record->user_hold;
    if (ours && send_hold(round, first, true, record, err) < 0)
        return -1;
    for (size_t i = 1; i < job->component_count; i++)
        if (send_hold(round, job->source->records[i], held, NULL, err) < 0)
            return -1;
    if (ours)
        return 0;
    record->user_hold = false;
    return send_hold(round, first, held, record, err);
}

static int follow_queue(struct round *round, const struct job *job, bool queue_holds,
                        struct errmsg *err)
{
    struct record record;

    if (!round_read_record(job->pool, job_slurm_info(job), &record))
        return 0;
    record.queue_stopped = queue_holds;
    return holds_settle(round, job, &record, err);
}

static void look_at(struct round *round, const struct job *job, void *unused)
{
    bool queue_holds;
    struct errmsg err;
    int result = 0;

    (void)unused;
    if (!job->head || job->head->unsettled || round_has_changed(round, job_slurm_info(job)))
        return;
    queue_holds = policy_holds_queue(round->policy, job->queue);
    if (job->started && queue_holds)
        round_look_again(round, REQUEUE_LOOK_MS);
    if (job->started)
        return;
    if (job_was_run_by_hand(job))
        queue_holds = false;
    if (queue_holds != job->head->queue_stopped)
        result = follow_queue(round, job, queue_holds, &err);
    else if (holds_are_ours(job->head) && !job_was_run_by_hand(job))
        result = holds_send(round, job, true, &err);
    if (result < 0 && !job_error_is_state(&err)) {
        slurm_error("nodespec: job %s: cannot hold or release it for its queue: %s", job->full_id,
                    err.text);
        round_look_again(round, RETRY_MS);
    }
}

void hold_for_queues(struct round *round)
{
    if (round->policy)
        round_visit_unfinished(round, look_at, NULL);
}
