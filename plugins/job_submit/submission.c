#include "plugins/job_submit/submission.h"

#include "lib/formats/launch.h"
#include "lib/formats/own_exclusions.h"
#include "lib/request/array.h"
#include "lib/util/text.h"
#include "plugins/job_submit/accept.h"
#include "plugins/job_submit/background/site.h"
#include "plugins/job_submit/background/snapshot.h"
#include "plugins/job_submit/descriptor.h"
#include "plugins/job_submit/places.h"
#include "plugins/job_submit/review.h"

#include <slurm/spank.h>
#include <string.h>

/* sbatch cannot say when it first asked, and sleeps a second or two before it asks again. */
#define SBATCH_SLACK_MICROSECONDS 3000000
/* From this size on, a good plan does not wait out the pause between two inventories. */
#define LARGE_CLUSTER_NODES 1000

/* Replaces a string of Slurm's, which may be NULL, with a copy that outlasts changes to the job. */
static int keep(struct submission *submission, const char **text)
{
    if (!*text)
        return 0;
    *text = pool_strdup(&submission->pool, *text);
    return *text ? 0 : -1;
}

/* Slurm would name no number, or take an array that can never fit for a passing lack of room. */
static int check_array(const struct array *array, struct errmsg *err)
{
    if (array->size && array->last >= slurm_conf.max_array_sz)
        return errmsg_set(err, STATUS_BAD_ARRAY,
                          "the array is larger than Slurm allows: index %u is not below the limit "
                          "of %u (MaxArraySize); split it, and number each array from 0",
                          array->last, slurm_conf.max_array_sz);
    if (array->size && array->size >= slurm_conf.max_job_cnt)
        return errmsg_set(err, STATUS_BAD_ARRAY,
                          "the array is larger than Slurm allows: %u elements are not below the "
                          "limit of %u jobs (MaxJobCount); split it",
                          array->size, slurm_conf.max_job_cnt);
    return 0;
}

/* What Slurm will act on is what the policy must see, whatever the request claims. */
static int take_from_job(struct submission *submission, const job_desc_msg_t *job,
                         struct errmsg *err)
{
    struct request *request = &submission->question.request;
    struct array array = {0};

    if (job->array_inx && array_parse(&submission->pool, job->array_inx, true, &array, err) < 0)
        return errmsg_prefix(err, "array");
    if (check_array(&array, err) < 0)
        return -1;
    request->array_size = array.size;
    request->name = job->name ? job->name : "";
    request->account = job->account;
    /* Only hooks read these three, within this call, so they need no copies. */
    request->work_folder = job->work_dir;
    request->script = job->script ? launch_skip_wrapper(job->script) : NULL;
    request->mail_users = job->mail_user;
    /* An earlier plugin may have picked one. */
    if (!request->queue && job->partition && text_is_name(job->partition))
        request->queue = job->partition;
    if (keep(submission, &request->name) < 0 || keep(submission, &request->account) < 0 ||
        keep(submission, &request->queue) < 0)
        return errmsg_nomem(err);
    return 0;
}

/* An option of the job that Slurm honours only if the job is one component, or NULL. */
static const char *lone_option(const struct request *request, const job_desc_msg_t *job)
{
    if (!SLURM_KEEPS_SINGLETON && job->dependency && strcasestr(job->dependency, "singleton"))
        return "--dependency=singleton";
    /* Backfill would shorten each component on its own. */
    if (job->time_min != NO_VAL && job->time_min != 0)
        return "--time-min";
    if (job->kill_on_node_fail == 0 && !request->attributes.text[ATTR_FAULT_TOLERANT])
        return "--no-kill";
    return NULL;
}

/* sbatch's variables and earlier plugins can set what the request does not show. */
static int complete_rules(struct submission *submission, const job_desc_msg_t *job,
                          struct errmsg *err)
{
    struct plan_rules *rules = &submission->resolution.decision.rules;

    rules->lone_option = lone_option(&submission->resolution.request, job);
    rules->reservation = job->reservation;
    if (!rules->owner.qos)
        rules->owner.qos = job->qos;
    /* What the judges changed at the last try made this one job, so they should see that one. */
    if (submission->has_judges && submission->question.components == 1)
        rules->prefer_single = true;
    if (keep(submission, &rules->reservation) < 0 || keep(submission, &rules->owner.qos) < 0)
        return errmsg_nomem(err);
    return 0;
}

/* We can correct the variables of one component in a batch job; for the rest the client must. */
static bool client_has_shape(const struct submission *submission, const job_desc_msg_t *job)
{
    const struct plan *plan = &submission->resolution.plan;

    if ((job->het_job_offset != NO_VAL) != (plan->count > 1))
        return false;
    if (plan->count == 1 && job->script)
        return true;
    return submission->question.components == plan->count &&
           geometry_meets(&submission->sent, &plan->components[0].geometry);
}

static int ask_for_shape(struct submission *submission, struct errmsg *err)
{
    const struct plan *plan = &submission->resolution.plan;
    struct answer *answer = &submission->answer;

    answer->verdict = VERDICT_AGAIN;
    answer->geometries = pool_array(&submission->pool, plan->count, sizeof *answer->geometries);
    if (!answer->geometries)
        return errmsg_nomem(err);
    answer->geometry_count = plan->count;
    for (size_t i = 0; i < plan->count; i++)
        answer->geometries[i] = plan->components[i].geometry;
    return 0;
}

static bool is_fresh_enough(const struct submission *submission, const struct snapshot *snapshot)
{
    const struct question *question = &submission->question;
    bool has_plan = submission->resolution.plan.count > 0;

    if (question->request.submitted_by == BY_SBATCH)
        return snapshot_is_recent(snapshot, SBATCH_SLACK_MICROSECONDS);
    if (has_plan && snapshot->inventory->node_count >= LARGE_CLUSTER_NODES &&
        snapshot_is_recent(snapshot, 0))
        return true;
    return question->since && snapshot->begun >= question->since;
}

/* Returns whether the client should ask again, once a newer inventory is in. */
static bool await_inventory(struct submission *submission, const struct snapshot *snapshot)
{
    uint64_t now;

    if (snapshot && is_fresh_enough(submission, snapshot))
        return false;
    now = snapshot_refresh();
    submission->answer.verdict = VERDICT_AGAIN;
    submission->answer.since = submission->question.since ? submission->question.since : now;
    return true;
}

/* A refusal that rests on what an admin may just have changed waits for a newer inventory. */
static int refuse_or_await(struct submission *submission, const struct snapshot *snapshot,
                           const struct errmsg *err)
{
    bool may_be_stale =
        submission->resolution.plan.may_be_stale || err->status == STATUS_UNKNOWN_QUEUE;

    return may_be_stale && await_inventory(submission, snapshot) ? 0 : -1;
}

/* Whether a magnetic reservation names users or groups. */
static bool magnets_need_submitter(const struct inventory *inventory)
{
    for (size_t r = 0; r < inventory->reservation_count; r++) {
        const struct reservation_terms *terms =
            &inventory->partitions[inventory->partition_count + r].terms;

        if (terms->is_magnetic && (terms->users || terms->groups))
            return true;
    }
    return false;
}

static enum site_answer find_submitter(struct submission *submission, const job_desc_msg_t *job,
                                       const struct policy *policy,
                                       const struct inventory *inventory, struct submitter *who,
                                       struct errmsg *err)
{
    bool is_needed = policy_needs_submitter(policy);

    if (is_needed || magnets_need_submitter(inventory)) {
        enum site_answer known =
            site_submitter(job->user_id, job->group_id, &submission->pool, who, err);

        if (is_needed || known != SITE_FAILED)
            return known;
    }
    /* The limits need only the name, which the user's associations have. */
    *who = (struct submitter){.user = accounting_user_name(&inventory->accounting, job->user_id)};
    if (keep(submission, &who->user) == 0)
        return SITE_KNOWN;
    errmsg_nomem(err);
    return SITE_FAILED;
}

/* The judges may yet give a job the QOS or the partition in which it is within the limits. */
static int plan_job(struct submission *submission, const struct inventory *inventory,
                    struct errmsg *err)
{
    struct resolution *resolution = &submission->resolution;
    struct errmsg ignored;

    if (resolve_plan(&submission->pool, inventory, resolution, err) == 0)
        return 0;
    if (!submission->has_judges || !resolution->plan.may_be_stale)
        return -1;
    resolution->decision.rules.checks = CHECK_LATER;
    if (resolve_plan(&submission->pool, inventory, resolution, &ignored) == 0)
        return 0;
    resolution->plan.may_be_stale = true;
    return -1;
}

static int finish_leader(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    struct resolution *resolution = &submission->resolution;

    if (additions_review(&submission->pool, resolution, submission->additions, 0, job, err) < 0)
        return -1;
    if (accept_finish(resolution, job, &submission->pool, &submission->answer, err) < 0)
        return -1;
    if (resolution->plan.count > 1 &&
        descriptor_copy(&submission->pool, job, &submission->leader) < 0)
        return errmsg_nomem(err);
    return 0;
}

static void shape(struct submission *submission, job_desc_msg_t *job)
{
    const struct plan *plan = &submission->resolution.plan;
    const struct component *component = &plan->components[submission->component];

    descriptor_strip(job);
    descriptor_shape(job, component, plan->sharing);
    descriptor_constrain(job, component);
    if (component->avoided)
        descriptor_append(&job->exc_nodes, ',', component->avoided);
}

static int accept_leader(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    shape(submission, job);
    accept_describe(&submission->resolution, job);
    if (accept_licences(&submission->resolution, job, &submission->pool, err) < 0)
        return -1;
    if (!submission->has_judges)
        return finish_leader(submission, job, err);
    submission->answer.verdict = VERDICT_ACCEPTED;
    if (descriptor_copy(&submission->pool, job, &submission->leader_shown) < 0)
        return errmsg_nomem(err);
    return 0;
}

static int decide(struct submission *submission, job_desc_msg_t *job, struct policy *policy,
                  const struct snapshot *snapshot, struct errmsg *err)
{
    const struct inventory *inventory = snapshot->inventory;
    struct resolution *resolution = &submission->resolution;
    struct submitter who = {0};
    enum site_answer known = find_submitter(submission, job, policy, inventory, &who, err);
    /* A shape that the client was given may have come from what the judges change. */
    bool shape_can_wait = submission->has_judges && submission->question.components;
    int counted;

    if (known == SITE_FAILED || take_from_job(submission, job, err) < 0)
        return -1;
    if (known == SITE_ASK_AGAIN) {
        submission->answer.verdict = VERDICT_AGAIN;
        return 0;
    }
    counted = places_read(policy, job->user_id, &submission->pool, &who, &submission->answer, err);
    if (counted <= 0)
        return counted;
    if (resolve_policy(policy, &submission->pool, inventory, &who, &submission->question.request,
                       resolution, err) < 0) {
        if (resolution->decision.hook_failed)
            slurm_error("job_submit/nodespec: %s", err->text);
        if (places_await_count(&submission->question, err, &submission->answer))
            return 0;
        return refuse_or_await(submission, snapshot, err);
    }
    if (complete_rules(submission, job, err) < 0)
        return -1;
    if (plan_job(submission, inventory, err) < 0)
        return refuse_or_await(submission, snapshot, err);
    if (resolution->plan.tight && await_inventory(submission, snapshot))
        return ask_for_shape(submission, err);
    if (!shape_can_wait && !client_has_shape(submission, job))
        return ask_for_shape(submission, err);
    if (places_take(policy, job->user_id, resolution, err) < 0)
        return -1;
    return accept_leader(submission, job, err);
}

static int decide_alone(struct submission *submission, job_desc_msg_t *job, struct policy *policy,
                        const struct snapshot *snapshot, struct errmsg *err)
{
    int result;

    places_begin(policy);
    result = decide(submission, job, policy, snapshot, err);
    places_end(policy);
    return result;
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
    struct snapshot *snapshot;
    struct policy *policy;
    int result = 0;

    if (question_has_expired(&submission->question, &submission->answer))
        return;
    snapshot = snapshot_acquire_since(slurm_conf.last_update);
    policy = site_acquire(err);
    submission->answer.since = submission->question.since;
    submission->sent = descriptor_geometry(job);
    if (!policy)
        result = -1;
    else if (submission->question.wants_paths)
        result = copy_pathmap(submission, policy_pathmap(policy), err);
    else if (snapshot)
        result = decide_alone(submission, job, policy, snapshot, err);
    else
        await_inventory(submission, NULL);
    if (result < 0)
        submission->answer.verdict = VERDICT_REFUSED;
    site_release(policy);
    snapshot_release(snapshot);
}

/* Adds the planner's exclusions in such a way that the pass can tell them from the owner's. */
static int exclude_in_later(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    const struct resolution *resolution = &submission->resolution;
    const char *recorded = resolution->record.tending.owners_exclusions;
    const char *owners = job->exc_nodes ? job->exc_nodes : "";

    /* The record, which is beyond change by now, says that the lists are all the owner's. */
    if (!recorded)
        return 0;
    if (!text_equal(owners, recorded)) {
        const char *note = pool_printf(&submission->pool, EXCLUSIONS_NOTE "%s", owners);

        if (!note)
            return errmsg_nomem(err);
        descriptor_append(&job->admin_comment, ' ', note);
    }
    descriptor_exclude(job, resolution->plan.components[submission->component].excluded);
    return 0;
}

static int finish_later(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    accept_follow(&submission->leader, job);
    if (additions_review(&submission->pool, &submission->resolution, submission->additions,
                         submission->component, job, err) < 0)
        return -1;
    return exclude_in_later(submission, job, err);
}

static int accept_later(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    const struct plan *plan = &submission->resolution.plan;
    size_t next = submission->component + 1;

    if (job->het_job_offset != next || next >= plan->count ||
        job->user_id != submission->leader.user_id ||
        !descriptor_has_geometry(job, &plan->components[next].geometry))
        return ask_for_shape(submission, err);
    submission->component = next;
    shape(submission, job);
    if (!submission->has_judges)
        return finish_later(submission, job, err);
    /* The judges see what they saw in the first component, or they might double a time twice. */
    accept_follow(&submission->leader_shown, job);
    if (descriptor_copy(&submission->pool, job, &submission->later_shown) < 0)
        return errmsg_nomem(err);
    return 0;
}

void submission_continue(struct submission *submission, job_desc_msg_t *job)
{
    if (accept_later(submission, job, &submission->answer.refusal) < 0)
        submission->answer.verdict = VERDICT_REFUSED;
}

/* Plans with what the judges changed in the component. */
static int plan_again(struct submission *submission, const job_desc_msg_t *shown,
                      job_desc_msg_t *job, struct errmsg *err)
{
    struct snapshot *snapshot = snapshot_acquire();
    struct policy *policy = site_acquire(err);
    const struct review review = {
        .pool = &submission->pool,
        .err = err,
        .policy = policy,
        .inventory = snapshot ? snapshot->inventory : NULL,
        .resolution = &submission->resolution,
        .shown = shown,
        .job = job,
    };
    int result = 0;

    submission->resolution.decision.rules.checks = CHECK_ALL;
    if (!policy)
        result = -1;
    else if (!snapshot)
        await_inventory(submission, NULL);
    else if (submission->component > 0)
        result = review_later(&review, submission->component, &submission->leader_judged,
                              &submission->leader);
    else if (review_first(&review) < 0)
        result = refuse_or_await(submission, snapshot, err);
    site_release(policy);
    snapshot_release(snapshot);
    return result;
}

/* A judge that sets the excluded nodes must not give the job those that its owner excluded. */
static void keep_exclusions(const job_desc_msg_t *shown, job_desc_msg_t *job)
{
    if (!text_equal(job->exc_nodes, shown->exc_nodes))
        descriptor_exclude(job, shown->exc_nodes);
}

static int review_leader(struct submission *submission, job_desc_msg_t *job, struct errmsg *err)
{
    const job_desc_msg_t *shown = &submission->leader_shown;
    bool owes_checks = submission->resolution.decision.rules.checks == CHECK_LATER;

    keep_exclusions(shown, job);
    if (descriptor_copy(&submission->pool, job, &submission->leader_judged) < 0)
        return errmsg_nomem(err);
    if ((owes_checks || review_finds_change(shown, job)) &&
        plan_again(submission, shown, job, err) < 0)
        return -1;
    if (submission->answer.verdict != VERDICT_ACCEPTED)
        return 0;
    if (client_has_shape(submission, job))
        return finish_leader(submission, job, err);
    return ask_for_shape(submission, err);
}

static int review_later_component(struct submission *submission, job_desc_msg_t *job,
                                  struct errmsg *err)
{
    const job_desc_msg_t *shown = &submission->later_shown;

    keep_exclusions(shown, job);
    if (review_finds_change(shown, job) && plan_again(submission, shown, job, err) < 0)
        return -1;
    return finish_later(submission, job, err);
}

void submission_review(struct submission *submission, job_desc_msg_t *job)
{
    struct errmsg *err = &submission->answer.refusal;
    int result = submission->component == 0 ? review_leader(submission, job, err)
                                            : review_later_component(submission, job, err);

    if (result < 0)
        submission->answer.verdict = VERDICT_REFUSED;
}
