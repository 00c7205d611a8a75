/* release.c: releases the jobs that were held because their queue was not started. */
#include "plugins/job_submit/background/duties.h"

#include "lib/formats/notes.h"
#include "lib/util/text.h"

#include <slurm/spank.h>

/* Slurm takes our hold for the owner's. Any other, or one on a job that has moved, came later. */
static bool has_our_hold(struct pool *pool, const slurm_job_info_t *info,
                         const struct record *record)
{
    const char *moved_to = job_notes_read(pool, info->comment).queue;

    return info->state_reason != WAIT_HELD && text_equal(info->partition, record->partition) &&
           (!moved_to || text_equal(moved_to, record->queue));
}

static int release_component(struct round *round, const slurm_job_info_t *info, struct errmsg *err)
{
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    change.priority = INFINITE;
    return round_update(round, info, &change, NULL, err);
}

/* The mark comes off the record last, so a round that is cut short is repeated. */
static int release(struct round *round, const slurm_job_info_t *const *components, size_t count,
                   struct record *record, struct errmsg *err)
{
    bool is_ours = has_our_hold(&round->pool, components[0], record);
    job_desc_msg_t change;

    for (size_t i = 1; is_ours && i < count; i++)
        if (release_component(round, components[i], err) < 0)
            return -1;
    slurm_init_job_desc_msg(&change);
    if (is_ours)
        change.priority = INFINITE;
    record->queue_stopped = false;
    return round_update(round, components[0], &change, record, err);
}

static void look_at(struct round *round, const slurm_job_info_t *const *components, size_t count)
{
    const slurm_job_info_t *info = components[0];
    const struct queue *queue;
    struct record record;
    struct errmsg err;

    if ((info->job_state & JOB_STATE_BASE) != JOB_PENDING || info->priority != 0)
        return;
    if (!round_read_record(&round->pool, info, &record) || !record.queue_stopped)
        return;
    queue = policy_queue(round->policy, record.queue);
    if (queue && !queue->started)
        return;
    if (release(round, components, count, &record, &err) < 0)
        slurm_error("nodespec: job %u: its queue is started, but it may stay held: %s; run qrls",
                    info->job_id, err.text);
}

void release_started_queues(struct round *round)
{
    size_t position = 0;
    struct slurm_job job;

    while (round->policy && job_table_next(&round->jobs, &position, &job)) {
        const slurm_job_info_t *const *records = (const slurm_job_info_t *const *)job.records;

        if (job.id.form != JOBID_ARRAY) {
            look_at(round, records, job.record_count);
            continue;
        }
        for (size_t i = 0; i < job.record_count; i++)
            look_at(round, &records[i], 1);
    }
}
