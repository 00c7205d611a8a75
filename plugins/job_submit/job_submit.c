/* job_submit.c: Slurm's entry points. Tells our jobs from native ones, and words the replies. */
#include "lib/formats/own_exclusions.h"
#include "lib/options/sbatch_request.h"
#include "lib/slurm/cluster.h"
#include "plugins/job_submit/background/pass.h"
#include "plugins/job_submit/background/site.h"
#include "plugins/job_submit/background/snapshot.h"
#include "plugins/job_submit/descriptor.h"
#include "plugins/job_submit/native.h"
#include "plugins/job_submit/plain_sbatch.h"
#include "plugins/job_submit/submission.h"

#include <errno.h>
#include <pthread.h>
#include <slurm/spank.h>
#include <stdlib.h>

const char plugin_name[] = "Torque nodespecs and queue defaults";
const char plugin_type[] = "job_submit/nodespec";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/* Slurm passes a job's components one by one, in one thread, and never says which is the last. So a
 * submission with several stays with its thread until that takes another job or ends. */
static pthread_key_t open_submission;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static int key_error;

static void discard(void *pointer)
{
    struct submission *submission = pointer;

    if (submission)
        pool_release(&submission->pool);
    free(submission);
}

static void create_key(void)
{
    key_error = pthread_key_create(&open_submission, discard);
}

int init(void)
{
    struct pool pool = {0};
    const char *folder = cluster_config_folder(&pool);
    int result = SLURM_SUCCESS;

    pthread_once(&key_once, create_key);
    if (folder && !key_error && snapshot_start() == 0 && pass_start() == 0) {
        site_start(folder, pass_wake);
    } else {
        slurm_error("%s: cannot start: out of memory or threads", plugin_type);
        result = SLURM_ERROR;
    }
    pool_release(&pool);
    return result;
}

int fini(void)
{
    snapshot_pause();
    return SLURM_SUCCESS;
}

/* Adds a line to what earlier plugins have for the user. */
static void tell(char **message, const char *line)
{
    descriptor_append(message, '\n', line);
}

static int refuse(char **message, const struct errmsg *err)
{
    tell(message, err->text);
    return EINVAL;
}

static int reply(struct submission *submission, char **message)
{
    const struct answer *answer = &submission->answer;
    struct errmsg err;
    const char *line;

    if (submission->question.request.submitted_by != BY_SBATCH) {
        if (!(line = answer_encode(answer, &submission->pool, &err)))
            return refuse(message, &err);
        tell(message, line);
        return answer->verdict == VERDICT_ACCEPTED ? SLURM_SUCCESS : EINVAL;
    }
    if (answer->verdict != VERDICT_ACCEPTED)
        return answer->verdict == VERDICT_AGAIN ? EAGAIN : refuse(message, &answer->refusal);
    for (size_t i = 0; i < answer->notices.count; i++)
        tell(message, answer->notices.item[i]);
    return SLURM_SUCCESS;
}

static int attach_workers(job_desc_msg_t *job, const char *name, struct policy *policy,
                          const struct inventory *inventory, struct pool *pool, struct errmsg *err)
{
    const struct partition *partition = inventory_partition(inventory, job->partition);
    const char *workers = NULL;

    if (!partition && name)
        return errmsg_set(err, STATUS_UNKNOWN_QUEUE,
                          "--" OPTION_WORKERS
                          " needs one partition that exists; name it with --partition");
    if (partition && policy_native_workers(policy, pool, partition->name, name, &workers, err) < 0)
        return -1;
    descriptor_strip(job);
    if (!workers)
        return 0;
    return native_attach_workers(job, workers, name, policy_server(policy, inventory->name),
                                 inventory, partition, pool, err);
}

/* Only a job that names a worker profile can be refused or kept waiting here. */
static int submit_native(job_desc_msg_t *job, char **message)
{
    const char *name = descriptor_option(job, OPTION_WORKERS);
    struct snapshot *snapshot = snapshot_acquire();
    struct pool pool = {0};
    struct errmsg err;
    struct policy *policy = site_acquire(&err);
    int result = SLURM_SUCCESS;

    if (!job->script || job->het_job_offset != NO_VAL)
        errmsg_set(&err, STATUS_USAGE,
                   "--" OPTION_WORKERS
                   " is for a batch job of one component; use qsub -l workers=NAME for others");
    if (!job->script || job->het_job_offset != NO_VAL || !policy || !snapshot) {
        result = !name ? SLURM_SUCCESS : policy && !snapshot ? EAGAIN : refuse(message, &err);
        descriptor_strip(job);
    } else if (attach_workers(job, name, policy, snapshot->inventory, &pool, &err) < 0) {
        result = refuse(message, &err);
    }
    site_release(policy);
    snapshot_release(snapshot);
    pool_release(&pool);
    return result;
}

/* Returns 1 for a job of ours, 0 for a native one, or -1. */
static int read_question(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    const char *text = descriptor_option(job, OPTION_REQUEST);

    if (text)
        return question_parse(&submission->pool, text, &submission->question, err) < 0 ? -1 : 1;
    if (!job->script)
        return errmsg_set(err, STATUS_USAGE,
                          "--" OPTION_NODESPEC
                          " is for batch jobs; for a shell, use qsub -I -l nodes=...");
    return plain_sbatch_read(job, &submission->pool, &submission->question.request,
                             &submission->answer.notices, err);
}

static bool asks_for_us(const job_desc_msg_t *job)
{
    return descriptor_option(job, OPTION_REQUEST) || descriptor_option(job, OPTION_NODESPEC);
}

static int submit_first(job_desc_msg_t *job, char **message)
{
    struct submission *submission = calloc(1, sizeof *submission);
    struct errmsg err;
    int ours = submission ? read_question(submission, job, &err) : errmsg_nomem(&err), result;

    if (ours <= 0) {
        discard(submission);
        return ours < 0 ? refuse(message, &err) : submit_native(job, message);
    }
    submission_begin(submission, job);
    result = reply(submission, message);
    if (result != SLURM_SUCCESS || submission->resolution.plan.count == 1 ||
        pthread_setspecific(open_submission, submission) != 0)
        discard(submission);
    return result;
}

static int submit_later(job_desc_msg_t *job, char **message)
{
    struct submission *submission = pthread_getspecific(open_submission);
    struct errmsg err;

    if (submission) {
        submission_continue(submission, job);
        return submission->answer.verdict == VERDICT_ACCEPTED ? SLURM_SUCCESS
                                                              : reply(submission, message);
    }
    if (!asks_for_us(job))
        return submit_native(job, message);
    errmsg_set(&err, STATUS_USAGE,
               "--" OPTION_NODESPEC
               " describes the whole job; drop the other components, and join parts with '+'");
    return refuse(message, &err);
}

int job_submit(job_desc_msg_t *job, uint32_t submit_uid, char **message)
{
    (void)submit_uid;
    if (job->het_job_offset != NO_VAL && job->het_job_offset > 0)
        return submit_later(job, message);
    discard(pthread_getspecific(open_submission));
    pthread_setspecific(open_submission, NULL);
    /* A job with no command line came through the API, where #PBS lines are only comments. */
    if (asks_for_us(job) || (job->script && job->submit_line && sbatch_script_has_pbs(job->script)))
        return submit_first(job, message);
    return submit_native(job, message);
}

/* Whether an update can change where or when a waiting job runs, and is not the pass's own. */
static bool concerns_the_pass(const job_desc_msg_t *change)
{
    if (change->admin_comment || *exclusions_of_ours(change->exc_nodes))
        return false;
    return change->priority != NO_VAL || change->exc_nodes || change->features ||
           change->partition || change->dependency;
}

/* It is shown only the changed fields, so it cannot tell our jobs from others; the SPANK plugin
 * checks the shape when the job starts. The arguments after the first differ by release. */
int job_modify(job_desc_msg_t *change)
{
    if (concerns_the_pass(change))
        pass_wake();
    /* With no accounting, Slurm 24.11 next fails a change of partition with whatever errno holds.
     */
    errno = 0;
    return SLURM_SUCCESS;
}
