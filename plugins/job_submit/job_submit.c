/* job_submit.c: Slurm's entry points. Tells our jobs from native ones, and words the replies. */
#include "lib/formats/notes.h"
#include "lib/formats/own_exclusions.h"
#include "lib/slurm/cluster.h"
#include "plugins/job_submit/background/pass.h"
#include "plugins/job_submit/background/site.h"
#include "plugins/job_submit/background/snapshot.h"
#include "plugins/job_submit/descriptor.h"
#include "plugins/job_submit/native.h"
#include "plugins/job_submit/plain_sbatch.h"
#include "plugins/job_submit/refusals.h"
#include "plugins/job_submit/submission.h"
#include "plugins/job_submit/turn.h"

#include <errno.h>
#include <pthread.h>
#include <slurm/spank.h>
#include <stdlib.h>

const char plugin_name[] = "Torque nodespecs and queue defaults";
const char plugin_type[] = "job_submit/nodespec";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/* Slurm passes a job's components one by one, in one thread, and never says which is the last, nor
 * that another plugin has refused the job. So an unfinished submission stays with its thread until
 * that takes another job or ends. */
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

static void close_submission(void)
{
    discard(pthread_getspecific(open_submission));
    pthread_setspecific(open_submission, NULL);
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
    if (folder && !key_error && turn_start() == 0 && snapshot_start() == 0 && pass_start() == 0) {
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

static int refuse(const job_desc_msg_t *job, char **message, const struct errmsg *err)
{
    refusal_log(job, job->partition, err);
    tell(message, err->text);
    return EINVAL;
}

/* sbatch shows the message as it is, and tries again by itself after EAGAIN. */
static int reply_to_sbatch(const struct answer *answer, char **message)
{
    if (answer->verdict == VERDICT_AGAIN)
        return EAGAIN;
    if (answer->verdict != VERDICT_ACCEPTED) {
        tell(message, answer->refusal.text);
        return EINVAL;
    }
    for (size_t i = 0; i < answer->notices.count; i++)
        tell(message, answer->notices.item[i]);
    return SLURM_SUCCESS;
}

/* Hooks run again when the client asks again, so their lines wait for the last answer. */
static void log_outcome(const struct submission *submission, const job_desc_msg_t *job)
{
    const struct decision *decision = &submission->resolution.decision;
    const struct answer *answer = &submission->answer;
    const char *queue = decision->queue ? decision->queue : submission->question.request.queue;
    bool is_logged = answer->verdict == VERDICT_ACCEPTED;

    if (answer->verdict == VERDICT_REFUSED)
        is_logged = refusal_log(job, queue, &answer->refusal);
    if (is_logged)
        hook_lines_log(job, &decision->log);
}

static int reply(struct submission *submission, const job_desc_msg_t *job, char **message)
{
    const struct answer *answer = &submission->answer;
    struct errmsg err;
    const char *line;

    log_outcome(submission, job);
    if (submission->question.request.submitted_by == BY_SBATCH)
        return reply_to_sbatch(answer, message);
    line = answer_encode(answer, &submission->pool, &err);
    if (!line)
        return refuse(job, message, &err);
    tell(message, line);
    return answer->verdict == VERDICT_ACCEPTED ? SLURM_SUCCESS : EINVAL;
}

/* The client hears that its job is accepted once: in our last turn for the first component. */
static int end_turn(struct submission *submission, const job_desc_msg_t *job, enum turn turn,
                    char **message)
{
    bool is_accepted = submission->answer.verdict == VERDICT_ACCEPTED;
    int result = SLURM_SUCCESS;

    if (is_accepted && turn == TURN_FIRST)
        return SLURM_SUCCESS;
    if (!is_accepted || submission->component == 0)
        result = reply(submission, job, message);
    if (result != SLURM_SUCCESS || submission->resolution.plan.count == 1)
        close_submission();
    return result;
}

/* A native job is left as it is until the other plugins have had their say on its partition. */
static int submit_native(job_desc_msg_t *job, enum turn turn, char **message)
{
    struct errmsg err;

    if (turn == TURN_FIRST)
        return SLURM_SUCCESS;
    switch (native_submit(job, &err)) {
    case NATIVE_ACCEPTED:
        return SLURM_SUCCESS;
    case NATIVE_ASK_AGAIN:
        return EAGAIN;
    default:
        return refuse(job, message, &err);
    }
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

static int submit_first(job_desc_msg_t *job, enum turn turn, char **message)
{
    struct submission *submission;
    struct errmsg err;
    int ours;

    close_submission();
    if (!asks_for_us(job) && !plain_sbatch_wants(job, message))
        return submit_native(job, turn, message);
    submission = calloc(1, sizeof *submission);
    if (!submission || pthread_setspecific(open_submission, submission) != 0) {
        free(submission);
        errmsg_nomem(&err);
        return refuse(job, message, &err);
    }
    ours = read_question(submission, job, &err);
    if (ours <= 0) {
        close_submission();
        return ours < 0 ? refuse(job, message, &err) : submit_native(job, turn, message);
    }
    submission->has_judges = turn == TURN_FIRST;
    submission_begin(submission, job);
    return end_turn(submission, job, turn, message);
}

static int submit_later(job_desc_msg_t *job, enum turn turn, char **message)
{
    struct submission *submission = pthread_getspecific(open_submission);
    struct errmsg err;

    if (submission) {
        submission_continue(submission, job);
        return end_turn(submission, job, turn, message);
    }
    if (!asks_for_us(job))
        return submit_native(job, turn, message);
    errmsg_set(&err, STATUS_USAGE,
               "--" OPTION_NODESPEC
               " describes the whole job; drop the other components, and join parts with '+'");
    return refuse(job, message, &err);
}

static int take_last_turn(job_desc_msg_t *job, char **message)
{
    struct submission *submission = pthread_getspecific(open_submission);

    if (!submission)
        return submit_native(job, TURN_LAST, message);
    submission_review(submission, job);
    return end_turn(submission, job, TURN_LAST, message);
}

int job_submit(job_desc_msg_t *job, uint32_t submit_uid, char **message)
{
    enum turn turn = turn_begin(job);
    int result;

    (void)submit_uid;
    if (turn == TURN_BETWEEN)
        return SLURM_SUCCESS;
    if (turn == TURN_LAST)
        return take_last_turn(job, message);
    if (job->het_job_offset != NO_VAL && job->het_job_offset > 0)
        result = submit_later(job, turn, message);
    else
        result = submit_first(job, turn, message);
    if (turn == TURN_FIRST && result == SLURM_SUCCESS)
        turn_pass_on(job);
    return result;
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
 * checks the shape when the job starts. Later releases add a fourth argument. */
int job_modify(job_desc_msg_t *change, const void *job, uint32_t submit_uid)
{
    bool is_admin = submit_uid == 0 || submit_uid == slurm_conf.slurm_user_id;

    (void)job;
    if (!is_admin && !native_may_change(change))
        return ESLURM_INVALID_LICENSES;
    if (job_notes_ask_change(change->comment) && !change->admin_comment)
        pass_wake_for_command();
    else if (concerns_the_pass(change))
        pass_wake();
    /* With no accounting, Slurm 24.11 next fails a change of partition with whatever errno holds.
     */
    errno = 0;
    return SLURM_SUCCESS;
}
