/* resume.c: releases the jobs that were held because their queue was not started. */
#include "plugins/job_submit/background/site.h"

#include "lib/formats/notes.h"
#include "lib/formats/record.h"
#include "lib/slurm/compat.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/threads.h"

#include <pthread.h>
#include <slurm/spank.h>
#include <unistd.h>

enum { SETTLE_SECONDS = 2, RETRY_SECONDS = 5 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t asked = PTHREAD_COND_INITIALIZER;
static bool wanted;

void site_ask_to_resume(void)
{
    pthread_mutex_lock(&lock);
    wanted = true;
    pthread_cond_signal(&asked);
    pthread_mutex_unlock(&lock);
}

/* Slurm takes our hold for the owner's. Any other, or one on a job that has moved, came later. */
static bool has_our_hold(struct pool *pool, const slurm_job_info_t *job,
                         const struct record *record)
{
    const char *moved_to = job_notes_read(pool, job->comment).queue;

    return job->state_reason != WAIT_HELD && text_equal(job->partition, record->partition) &&
           (!moved_to || text_equal(moved_to, record->queue));
}

/* Fills in a change that takes the mark of a stopped queue off the job, so that no later hold is
 * taken for ours. Returns false if the job is to stay as it is. */
static bool plan_change(struct pool *pool, const struct policy *policy, const slurm_job_info_t *job,
                        job_desc_msg_t *change)
{
    const char *comment = job->admin_comment, *text = record_in_comment(comment), *before;
    const struct queue *queue;
    struct record record;
    struct errmsg err;

    if (!text || record_parse(pool, text, &record, &err) < 0 || !record.queue_stopped)
        return false;
    queue = record.queue ? policy_queue(policy, record.queue) : NULL;
    if (queue && !queue->started)
        return false;
    record.queue_stopped = false;
    while (text > comment && *text != ' ')
        text--;
    before = pool_strndup(pool, comment, (size_t)(text - comment));
    slurm_init_job_desc_msg(change);
    change->job_id_str = pool_printf(pool, "%u", job->job_id);
    change->admin_comment = before ? record_for_comment(&record, before, pool, &err) : NULL;
    if (has_our_hold(pool, job, &record))
        change->priority = INFINITE;
    return change->job_id_str && change->admin_comment;
}

static void resume(const struct policy *policy, const slurm_job_info_t *job)
{
    job_array_resp_msg_t *response = NULL;
    struct pool pool = {0};
    job_desc_msg_t change;

    if (plan_change(&pool, policy, job, &change) &&
        slurm_update_job2(&change, &response) != SLURM_SUCCESS)
        slurm_error("nodespec: job %u: its queue is started, but it may stay held: %m; run qrls",
                    job->job_id);
    slurm_free_job_array_resp(response);
    pool_release(&pool);
}

static bool sweep(void)
{
    job_info_msg_t *jobs = NULL;
    struct policy *policy;
    struct errmsg err;

    policy = site_acquire(&err);
    if (!policy)
        return false;
    site_release(policy);
    if (slurm_load_jobs(0, &jobs, SHOW_ALL) != SLURM_SUCCESS)
        return false;
    /* Taken after the jobs, so that it is no older than the policy that held any of them. */
    policy = site_acquire(&err);
    for (uint32_t i = 0; i < jobs->record_count; i++) {
        const slurm_job_info_t *job = &jobs->job_array[i];

        if ((job->job_state & JOB_STATE_BASE) == JOB_PENDING && job->priority == 0)
            resume(policy, job);
    }
    site_release(policy);
    slurm_free_job_info_msg(jobs);
    return true;
}

static void sweep_after(unsigned seconds)
{
    for (sleep(seconds); !sweep();)
        sleep(RETRY_SECONDS);
}

void *site_resume_jobs(void *unused)
{
    /* A queue may have been started while the controller was down. */
    sweep_after(SETTLE_SECONDS);
    for (;;) {
        pthread_mutex_lock(&lock);
        while (!wanted)
            pthread_cond_wait(&asked, &lock);
        wanted = false;
        pthread_mutex_unlock(&lock);
        sweep_after(0);
        /* A job that the old policy held may still have been on its way in. */
        sweep_after(SETTLE_SECONDS);
    }
    return unused;
}
