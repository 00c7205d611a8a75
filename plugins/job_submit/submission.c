#include "plugins/job_submit/submission.h"

#include "lib/options/output.h"
#include "lib/request/array.h"
#include "lib/request/licences.h"
#include "lib/request/units.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/site.h"
#include "plugins/job_submit/background/snapshot.h"
#include "plugins/job_submit/descriptor.h"
#include "plugins/job_submit/gate.h"

#include <slurm/spank.h>
#include <stddef.h>
#include <sys/param.h>

/* sbatch cannot say when it first asked, and sleeps a second or two before it asks again. */
#define SBATCH_SLACK_MICROSECONDS 3000000
/* From this size on, a good plan does not wait out the pause between two inventories. */
#define LARGE_CLUSTER_NODES 1000

/* Slurm plans components in the order of their priority, so all that bears on it must be equal. */
static const size_t shared_strings[] = {
    offsetof(job_desc_msg_t, account),     offsetof(job_desc_msg_t, comment),
    offsetof(job_desc_msg_t, dependency),  offsetof(job_desc_msg_t, name),
    offsetof(job_desc_msg_t, partition),   offsetof(job_desc_msg_t, qos),
    offsetof(job_desc_msg_t, reservation), offsetof(job_desc_msg_t, submit_line),
    offsetof(job_desc_msg_t, wckey),
};

static char **string_at(job_desc_msg_t *job, size_t offset)
{
    return (char **)((char *)job + offset);
}

static int remember_leader(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    submission->leader = *job;
    for (size_t i = 0; i < ARRAY_SIZE(shared_strings); i++) {
        char **field = string_at(&submission->leader, shared_strings[i]);

        if (*field && !(*field = pool_strdup(&submission->pool, *field)))
            return errmsg_nomem(err);
    }
    return 0;
}

static void follow_leader(struct submission *submission, job_desc_msg_t *job)
{
    const job_desc_msg_t *leader = &submission->leader;

    for (size_t i = 0; i < ARRAY_SIZE(shared_strings); i++)
        descriptor_set(string_at(job, shared_strings[i]),
                       *string_at(&submission->leader, shared_strings[i]));
    job->begin_time = leader->begin_time;
    job->kill_on_node_fail = leader->kill_on_node_fail;
    job->nice = leader->nice;
    job->priority = leader->priority;
    job->requeue = leader->requeue;
    job->time_limit = leader->time_limit;
    job->bitflags |= leader->bitflags & KILL_INV_DEP;
    descriptor_set(&job->licenses, NULL);
}

/* What Slurm will act on is what the policy must see, whatever the request claims. */
static int take_from_job(struct submission *submission, const job_desc_msg_t *job,
                         struct errmsg *err)
{
    struct request *request = &submission->question.request;
    struct pool *pool = &submission->pool;
    struct array array = {0};

    if (job->array_inx && array_parse(pool, job->array_inx, true, &array, err) < 0)
        return errmsg_prefix(err, "array");
    request->array_size = array.size;
    request->name = pool_strdup(pool, job->name ? job->name : "");
    request->account = job->account ? pool_strdup(pool, job->account) : NULL;
    if (!request->name || (job->account && !request->account))
        return errmsg_nomem(err);
    /* An earlier plugin may have picked one. */
    if (!request->queue && job->partition && text_is_name(job->partition) &&
        !(request->queue = pool_strdup(pool, job->partition)))
        return errmsg_nomem(err);
    return 0;
}

static int complete_output(struct submission *submission, char **field)
{
    const struct record *record = &submission->resolution.record;
    const char *pattern =
        *field ? output_complete(&submission->pool, *field, record->server, record->queue) : "";

    if (*field && pattern)
        descriptor_set(field, pattern);
    return pattern ? 0 : -1;
}

static void set_if(char **field, const char *text)
{
    if (text)
        descriptor_set(field, text);
}

static int describe_job(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    static const char *const submit_lines[] = {[BY_QSUB] = "qsub",
                                               [BY_INTERACTIVE] = "qsub -I",
                                               [BY_WRAPPER] = "nodespec-sbatch",
                                               [BY_SBATCH] = NULL};
    struct resolution *resolution = &submission->resolution;
    const struct resource *item = resolution->request.resources.item;
    uint64_t seconds = item[RES_WALLTIME].amount;
    const char *licences;
    uint32_t gpus;

    if (licences_of(&submission->pool, &resolution->request.resources, &licences, &gpus, err) < 0)
        return -1;
    if (complete_output(submission, &job->std_out) < 0 ||
        complete_output(submission, &job->std_err) < 0)
        return errmsg_nomem(err);
    descriptor_set(&job->partition, resolution->record.partition);
    set_if(&job->account, resolution->account);
    set_if(&job->qos, resolution->qos);
    set_if(&job->reservation, item[RES_ADVRES].text);
    set_if(&job->licenses, *licences ? licences : NULL);
    /* The real line holds the whole request, and the controller would keep it. */
    set_if(&job->submit_line, submit_lines[resolution->request.submitted_by]);
    if (seconds)
        job->time_limit = seconds < SECONDS_MAX ? (uint32_t)howmany(seconds, 60) : INFINITE;
    resolution->record.queue_stopped &= job->priority != 0;
    if (resolution->decision.stopped)
        job->priority = 0;
    return 0;
}

static void shape_next(struct submission *submission, job_desc_msg_t *job)
{
    const struct plan *plan = &submission->resolution.plan;

    descriptor_strip(job);
    descriptor_shape(job, &plan->components[submission->shaped++], plan->sharing);
}

static int accept_job(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    struct resolution *resolution = &submission->resolution;
    struct answer *answer = &submission->answer;
    struct pool *pool = &submission->pool;
    const char *record;

    shape_next(submission, job);
    gate_new_job(job, &resolution->plan, &resolution->record);
    if (describe_job(submission, job, err) < 0 ||
        !(record = descriptor_attach_record(job, &resolution->record, pool, err)) ||
        (resolution->plan.count > 1 && remember_leader(submission, job, err) < 0))
        return -1;
    descriptor_put_variables(job, &resolution->decision.variables);
    /* sbatch --export-file loses this one. */
    descriptor_setenv(job, "SLURM_JOB_NAME", job->name);
    /* Slurm sets one of these, and srun fails if the other is left over from a parent job. */
    descriptor_setenv(job, "SLURM_MEM_PER_CPU", NULL);
    descriptor_setenv(job, "SLURM_MEM_PER_NODE", NULL);
    if (resolution->plan.count == 1)
        descriptor_tell_srun(job, &resolution->plan.components[0].geometry);
    for (size_t i = 0; i < resolution->decision.notices.count; i++)
        if (words_add(&answer->notices, pool, resolution->decision.notices.item[i]) < 0)
            return errmsg_nomem(err);
    answer->verdict = VERDICT_ACCEPTED;
    answer->server = resolution->record.server;
    if (job->script)
        return 0;
    answer->variables = resolution->decision.variables;
    return words_add(&answer->variables, pool, pool_printf(pool, RECORD_VARIABLE "=%s", record)) < 0
               ? errmsg_nomem(err)
               : 0;
}

/* We can correct the variables of one component in a batch job; for the rest the client must. */
static bool client_has_shape(const struct submission *submission, const job_desc_msg_t *job)
{
    const struct plan *plan = &submission->resolution.plan;

    if ((job->het_job_offset != NO_VAL) != (plan->count > 1))
        return false;
    return (plan->count == 1 && job->script) ||
           (submission->question.components == plan->count &&
            descriptor_has_geometry(job, &plan->components[0].geometry));
}

static int ask_for_shape(struct submission *submission, struct errmsg *err)
{
    const struct plan *plan = &submission->resolution.plan;
    struct answer *answer = &submission->answer;

    answer->verdict = VERDICT_AGAIN;
    answer->geometries = pool_array(&submission->pool, plan->count, sizeof *answer->geometries);
    if (!answer->geometries)
        return errmsg_nomem(err);
    for (answer->geometry_count = 0; answer->geometry_count < plan->count; answer->geometry_count++)
        answer->geometries[answer->geometry_count] =
            plan->components[answer->geometry_count].geometry;
    return 0;
}

/* Returns whether the client should ask again, once a newer inventory is in. */
static bool await_inventory(struct submission *submission, const struct snapshot *snapshot)
{
    const struct question *question = &submission->question;
    bool hurries = snapshot && submission->resolution.plan.count &&
                   snapshot->inventory->node_count >= LARGE_CLUSTER_NODES;
    uint64_t slack =
        question->request.submitted_by == BY_SBATCH ? SBATCH_SLACK_MICROSECONDS : hurries;
    uint64_t now;

    if (snapshot && snapshot_is_fresh(snapshot, question->since, slack))
        return false;
    now = snapshot_refresh();
    submission->answer.verdict = VERDICT_AGAIN;
    submission->answer.since = question->since ? question->since : now;
    return true;
}

static int decide(struct submission *submission, job_desc_msg_t *job, struct policy *policy,
                  const struct snapshot *snapshot, struct errmsg *err)
{
    struct resolution *resolution = &submission->resolution;
    struct submitter who = {0};
    enum site_answer known =
        policy_needs_submitter(policy)
            ? site_submitter(job->user_id, job->group_id, &submission->pool, &who, err)
            : SITE_KNOWN;

    if (known != SITE_KNOWN) {
        submission->answer.verdict = VERDICT_AGAIN;
        return known == SITE_FAILED ? -1 : 0;
    }
    if (take_from_job(submission, job, err) < 0)
        return -1;
    if (resolve_request(policy, &submission->pool, snapshot->inventory, &who,
                        &submission->question.request, resolution, err) < 0) {
        bool may_be_new = resolution->plan.may_be_stale || err->status == STATUS_UNKNOWN_QUEUE;

        if (resolution->decision.hook_failed)
            slurm_error("job_submit/nodespec: %s", err->text);
        return may_be_new && await_inventory(submission, snapshot) ? 0 : -1;
    }
    if ((resolution->plan.tight && await_inventory(submission, snapshot)) ||
        !client_has_shape(submission, job))
        return ask_for_shape(submission, err);
    return accept_job(submission, job, err);
}

static int copy_pathmap(struct submission *submission, const struct pathmap *map,
                        struct errmsg *err)
{
    struct pathmap *copy = &submission->answer.paths;

    submission->answer.verdict = VERDICT_PATHS;
    for (size_t i = 0; i < map->from.count; i++)
        if (pathmap_add(copy, &submission->pool, map->from.item[i], map->to.item[i], err) < 0)
            return -1;
    for (size_t i = 0; i < map->variables.count; i++)
        if (words_add(&copy->variables, &submission->pool,
                      pool_strdup(&submission->pool, map->variables.item[i])) < 0)
            return errmsg_nomem(err);
    return 0;
}

void submission_begin(struct submission *submission, job_desc_msg_t *job)
{
    struct errmsg *err = &submission->answer.refusal;
    struct snapshot *snapshot = snapshot_acquire();
    struct policy *policy = site_acquire(err);
    int result = 0;

    submission->answer.since = submission->question.since;
    if (!policy)
        result = -1;
    else if (submission->question.wants_paths)
        result = copy_pathmap(submission, policy_pathmap(policy), err);
    else if (snapshot)
        result = decide(submission, job, policy, snapshot, err);
    else
        await_inventory(submission, NULL);
    if (result < 0)
        submission->answer.verdict = VERDICT_REFUSED;
    site_release(policy);
    snapshot_release(snapshot);
}

void submission_continue(struct submission *submission, job_desc_msg_t *job)
{
    const struct plan *plan = &submission->resolution.plan;
    struct answer *answer = &submission->answer;

    if (job->het_job_offset == submission->shaped && submission->shaped < plan->count &&
        job->user_id == submission->leader.user_id &&
        descriptor_has_geometry(job, &plan->components[submission->shaped].geometry)) {
        follow_leader(submission, job);
        shape_next(submission, job);
    } else if (ask_for_shape(submission, &answer->refusal) < 0) {
        answer->verdict = VERDICT_REFUSED;
    }
}
