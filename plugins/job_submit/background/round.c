#include "plugins/job_submit/background/round.h"

#include "lib/slurm/error.h"
#include "plugins/job_submit/background/thread.h"

#include <slurm/spank.h>

#include <errno.h>

enum { RETRY_MS = 1000 };

void round_look_again(struct round *round, unsigned milliseconds)
{
    if (!round->next_look || milliseconds < round->next_look)
        round->next_look = milliseconds;
}

void round_visit_unfinished(struct round *round,
                            void (*visit)(struct round *round, const struct job *job,
                                          void *context),
                            void *context)
{
    struct slurm_job whole, batch;
    struct pool pool = {0};
    struct errmsg ignored;
    size_t position = 0;
    struct job job;

    while (job_table_next(&round->jobs, &position, &whole)) {
        for (struct job_walk walk = {0}; job_next_batch(&whole, &walk, &batch);
             pool_release(&pool)) {
            if ((batch.records[0]->job_state & JOB_STATE_BASE) > JOB_SUSPENDED)
                continue;
            if (job_from_controller(&round->reader, &batch, &pool, &job, &ignored) == 0)
                visit(round, &job, context);
            else
                round_look_again(round, RETRY_MS);
        }
    }
}

bool round_read_record(struct pool *pool, const slurm_job_info_t *info, struct record *record)
{
    const char *text = record_in_comment(info->admin_comment);
    struct errmsg ignored;

    return text && record_parse(pool, text, record, &ignored) == 0;
}

int round_update(struct round *round, const slurm_job_info_t *info, job_desc_msg_t *change,
                 const struct record *record, struct errmsg *err)
{
    if (record) {
        change->admin_comment = record_replace(record, info->admin_comment, &round->pool, err);
        if (!change->admin_comment)
            return -1;
    }
    /* Given a number and not a text, Slurm changes that record alone, even a job's first. */
    compat_address_job(change, info->job_id);
    round->changed[info - round->jobs.message->job_array] = true;
    return error_check(slurm_update_job(change), err);
}

int round_store(struct round *round, const slurm_job_info_t *info, job_desc_msg_t *change,
                const struct record *record, struct errmsg *err)
{
    errno = 0;
    if (round_update(round, info, change, record, err) == 0)
        return 0;
    return errno == ESLURM_REQUESTED_PART_CONFIG_UNAVAILABLE ? 0 : -1;
}

bool round_has_changed(const struct round *round, const slurm_job_info_t *info)
{
    return round->changed[info - round->jobs.message->job_array];
}

void round_log_failure(const slurm_job_info_t *info, const char *what, const struct errmsg *err)
{
    static uint64_t next_line;

    if (thread_clock() < next_line)
        return;
    next_line = thread_clock() + 60 * THREAD_SECOND;
    slurm_error("nodespec: job %u: %s: %s", info->job_id, what, err->text);
}
