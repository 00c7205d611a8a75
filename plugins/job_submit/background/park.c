#include "plugins/job_submit/background/park.h"

#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* Each try reserves nodes for a cycle of backfill, so they get rarer as the job waits. */
    FIRST_RETRY_SECONDS = 15,
    LAST_RETRY_SECONDS = 300,
    /* A job may have ended between Slurm's verdict and our look at it. */
    VERDICT_AGE_SECONDS = 2,
};

static int latest_first(const void *a, const void *b)
{
    time_t left = (*(const slurm_job_info_t *const *)a)->end_time;
    time_t right = (*(const slurm_job_info_t *const *)b)->end_time;

    return (left < right) - (left > right);
}

int park_begin(struct round *round, struct parking *parking)
{
    *parking = (struct parking){
        .now = round->now,
        .in_charge_since = round->in_charge_since,
        .limits_digest = (uint32_t)round->inventory->accounting.digest,
        .ended = pool_array(&round->pool, round->jobs.count + 1, sizeof *parking->ended),
    };
    if (!parking->ended)
        return -1;
    for (size_t i = 0; i < round->jobs.count; i++) {
        const slurm_job_info_t *info = round->jobs.sorted[i];
        bool has_ended = (info->job_state & JOB_STATE_BASE) > JOB_SUSPENDED;
        bool is_recent = info->end_time + LAST_RETRY_SECONDS >= round->now;

        if (has_ended && is_recent && info->batch_host)
            parking->ended[parking->ended_count++] = info;
    }
    qsort(parking->ended, parking->ended_count, sizeof *parking->ended, latest_first);
    return 0;
}

static bool is_limit(const char *reason)
{
    return text_after(reason, "QOS") || text_after(reason, "Assoc") || strstr(reason, "PerAccount");
}

const char *park_limit(const struct waiting *job)
{
    for (size_t i = 0; i < job->count; i++) {
        const char *reason = slurm_job_reason_string(job->components[i]->state_reason);

        if (is_limit(reason))
            return reason;
    }
    return NULL;
}

/* Slurm's name for a limit says whose jobs count against it. */
static bool counts_against(const char *limit, const slurm_job_info_t *job,
                           const slurm_job_info_t *other)
{
    if (strstr(limit, "PerUser") || text_after(limit, "AssocMax"))
        return job->user_id == other->user_id;
    if (strstr(limit, "PerAccount") || text_after(limit, "Assoc"))
        return text_equal(job->account, other->account);
    return text_equal(job->qos, other->qos) || text_equal(job->partition, other->partition);
}

static bool has_made_room(const struct parking *parking, const struct waiting *job,
                          const char *limit, time_t since)
{
    for (size_t i = 0; i < parking->ended_count; i++) {
        const slurm_job_info_t *other = parking->ended[i];

        if (other->end_time < since - VERDICT_AGE_SECONDS)
            break;
        if (counts_against(limit, job->components[0], other))
            return true;
    }
    return false;
}

bool park_is_due(const struct parking *parking, const struct waiting *job, const char *limit)
{
    bool reserves = false;

    for (size_t i = 0; i < job->count; i++)
        if (job->components[i]->sched_nodes)
            reserves = true;
    return reserves && !has_made_room(parking, job, limit, parking->now);
}

bool park_is_over(const struct parking *parking, const struct waiting *job,
                  const struct tending *tending)
{
    time_t waited = tending->parked_at - job->components[0]->submit_time;
    time_t retry = MIN(MAX(waited, FIRST_RETRY_SECONDS), LAST_RETRY_SECONDS);

    /* What happened while this controller was not in charge is unknown. */
    if (tending->parked_at < parking->in_charge_since || !tending->limit)
        return true;
    /* The first test is for a clock that was set back. */
    if (parking->now < tending->parked_at || parking->now >= tending->parked_at + retry)
        return true;
    if (tending->limits_digest != parking->limits_digest)
        return true;
    return has_made_room(parking, job, tending->limit, tending->parked_at);
}
