#include "plugins/job_submit/background/round.h"

#include "lib/slurm/error.h"

void round_look_again(struct round *round, unsigned milliseconds)
{
    if (!round->next_look || milliseconds < round->next_look)
        round->next_look = milliseconds;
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

bool round_has_changed(const struct round *round, const slurm_job_info_t *info)
{
    return round->changed[info - round->jobs.message->job_array];
}
