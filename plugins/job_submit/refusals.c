#include "plugins/job_submit/refusals.h"

#include "lib/util/text.h"
#include "plugins/job_submit/background/site.h"
#include "plugins/job_submit/background/thread.h"

#include <slurm/spank.h>
#include <stdio.h>
#include <sys/param.h>

/* Users share a few allowances, so that one user's flood hides few others' refusals. Each allows a
 * burst of lines, and then one for each pause. */
enum { ALLOWANCES = 61, BURST = 30 };
#define PAUSE (2 * THREAD_SECOND)

struct allowance {
    uint64_t busy_until; /* each line moves this on by a pause */
    unsigned long skipped;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct allowance allowances[ALLOWANCES];

/* Returns whether a line may be written, and if so how many were left out before it. */
static bool may_log(uint32_t uid, unsigned long *skipped)
{
    struct allowance *allowance = &allowances[uid % ALLOWANCES];
    uint64_t now = thread_clock();
    bool allowed;

    pthread_mutex_lock(&lock);
    allowed = allowance->busy_until < now + BURST * PAUSE;
    if (allowed) {
        allowance->busy_until = MAX(allowance->busy_until, now) + PAUSE;
        *skipped = allowance->skipped;
        allowance->skipped = 0;
    } else {
        allowance->skipped++;
    }
    pthread_mutex_unlock(&lock);
    return allowed;
}

static const char *user_name(const job_desc_msg_t *job, struct pool *pool)
{
    struct submitter who = {0};
    struct errmsg ignored;

    if (site_submitter(job->user_id, job->group_id, pool, &who, &ignored) != SITE_KNOWN)
        return "?";
    return who.user;
}

void hook_lines_log(const job_desc_msg_t *job, const struct words *lines)
{
    struct pool pool = {0};
    const char *user;

    if (!lines->count)
        return;
    user = user_name(job, &pool);
    for (size_t i = 0; i < lines->count; i++)
        slurm_info("nodespec: hook: user=%s: %s", user, lines->item[i]);
    pool_release(&pool);
}

bool refusal_log(const job_desc_msg_t *job, const char *queue, const struct errmsg *cause)
{
    char queue_name[64], before[64] = "";
    struct pool pool = {0};
    unsigned long skipped;

    if (!may_log(job->user_id, &skipped))
        return false;
    snprintf(queue_name, sizeof queue_name, "%s", queue ? queue : "(default)");
    if (skipped)
        snprintf(before, sizeof before, " (%lu refusals before it were not logged)", skipped);
    slurm_info("nodespec: refused a job: user=%s uid=%u queue=%s: %s%s", user_name(job, &pool),
               job->user_id, text_make_safe(queue_name), cause->text, before);
    pool_release(&pool);
    return true;
}
