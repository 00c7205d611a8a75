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

void refusal_log(const job_desc_msg_t *job, const char *queue, const struct errmsg *cause)
{
    char queue_name[64], before[64] = "";
    struct submitter who = {0};
    struct pool pool = {0};
    unsigned long skipped;
    struct errmsg ignored;

    if (!may_log(job->user_id, &skipped))
        return;
    if (site_submitter(job->user_id, job->group_id, &pool, &who, &ignored) != SITE_KNOWN)
        who.user = "?";
    snprintf(queue_name, sizeof queue_name, "%s", queue ? queue : "(default)");
    if (skipped)
        snprintf(before, sizeof before, " (%lu refusals before it were not logged)", skipped);
    slurm_info("nodespec: refused a job: user=%s uid=%u queue=%s: %s%s", who.user, job->user_id,
               text_make_safe(queue_name), cause->text, before);
    pool_release(&pool);
}
