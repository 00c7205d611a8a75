/* site_resume.c: releases the jobs that were held because their queue was not started. */
#include "plugins/job_submit/site.h"

#include "lib/plan/record.h"
#include "lib/slurm/compat.h"
#include "lib/slurm/job_notes.h"
#include "plugins/job_submit/site_threads.h"

#include <pthread.h>
#include <slurm/spank.h>
#include <string.h>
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

/* The job's admin_comment without the mark of a stopped queue, or NULL if it is to stay as it is.
 * Once the mark is gone, a hold that the owner puts on later is never taken for ours. */
static char *unmarked_comment(struct pool *pool, const struct policy *policy, const char *comment)
{
    const char *text = record_in_comment(comment);
    const struct queue *queue;
    struct record record;
    struct errmsg err;
    char *before;

    if (!text || record_parse(pool, text, &record, &err) < 0 || !record.queue_stopped)
        return NULL;
    queue = record.queue ? policy_queue(policy, record.queue) : NULL;
    if (queue && !queue->started)
        return NULL;
    record.queue_stopped = false;
    while (text > comment && *text != ' ')
        text--;
    before = pool_strndup(pool, comment, (size_t)(text - comment));
    return before ? record_for_comment(&record, before, pool, &err) : NULL;
}

static void resume(const struct policy *policy, const slurm_job_info_t *job)
{
    struct pool pool = {0};
    job_desc_msg_t change;
    char id[16];

    slurm_init_job_desc_msg(&change);
    snprintf(id, sizeof id, "%u", job->job_id);
    change.job_id_str = id;
    /* A qhold that came meanwhile is only a note, as Slurm keeps one hold. Now it takes over. */
    change.priority = job_notes_read(&pool, job->comment).user_hold ? 0 : INFINITE;
    change.alloc_sid = ALLOC_SID_USER_HOLD;
    change.admin_comment = unmarked_comment(&pool, policy, job->admin_comment);
    if (change.admin_comment) {
        job_array_resp_msg_t *response = NULL;

        if (slurm_update_job2(&change, &response) != SLURM_SUCCESS)
            slurm_error("nodespec: job %s: its queue is started, but it stays held: %m; run qrls",
                        id);
        slurm_free_job_array_resp(response);
    }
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
