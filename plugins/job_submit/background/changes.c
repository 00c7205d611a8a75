/* changes.c: judges what qmove, qalter, qhold and qrls have asked for, and passes on the jobs that
 * wait in routing queues. Both go through the policy and the planner, in the owner's name. */
#include "plugins/job_submit/background/duties.h"

#include "lib/formats/launch.h"
#include "lib/jobs/job_control.h"
#include "lib/request/depend.h"
#include "lib/slurm/cluster.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/holds.h"
#include "plugins/job_submit/background/resettle.h"
#include "plugins/job_submit/background/site.h"
#include "plugins/job_submit/background/tally.h"

#include <slurm/spank.h>
#include <stdlib.h>

enum { AT_ONCE_MS = 1, RETRY_MS = 200, ROUTE_MS = 2000, UNDO_MS = 5000 };

struct judge {
    struct round *round;
    struct inventory *fresh; /* loaded where the round's own may be too old */
};

/* One job's change, on its way to a verdict. */
struct hearing {
    const struct job *job;
    struct record record;
    struct change change;
    struct job_notes notes; /* as they are to be afterwards */
};

enum result { RESULT_REFUSED = -1, RESULT_DONE, RESULT_LATER };

static int replan_counted(const struct replan_site *site, struct submitter *owner,
                          const struct hearing *hearing, struct replan *plan, struct errmsg *err)
{
    const struct job *job = hearing->job;
    int result = 0;

    *plan = (struct replan){0};
    if (!policy_limits_jobs(site->policy))
        return replan_job(site, job, &hearing->record, &hearing->change, plan, err);
    tally_lock();
    if (tally_read(job->uid, job->pool, owner) < 0)
        result = errmsg_nomem(err);
    if (result == 0)
        result = replan_job(site, job, &hearing->record, &hearing->change, plan, err);
    if (result == 0 && !plan->stays_unrouted && !text_equal(plan->record.queue, job->queue))
        result = tally_take_place(plan->record.queue, job->uid, job_batch_size(job->source),
                                  ARRIVAL_MOVED, err);
    tally_unlock();
    return result;
}

/* For hooks. NULL if the job has none. */
static const char *load_script(const struct job *job)
{
    const char *script = NULL;
    char *text = NULL;
    size_t size;
    FILE *stream = job->interactive ? NULL : open_memstream(&text, &size);
    bool loaded;

    if (!stream)
        return NULL;
    loaded = slurm_job_batch_script(stream, job_slurm_info(job)->job_id) == SLURM_SUCCESS;
    if (fclose(stream) == 0 && loaded)
        script = pool_strdup(job->pool, launch_skip_wrapper(text));
    free(text);
    return script;
}

/* Most rounds find no room for a job in a routing queue, which is seen without its script. */
static bool finds_no_room(const struct replan_site *site, struct submitter *owner,
                          const struct hearing *hearing, struct replan *plan)
{
    const struct job *job = hearing->job;
    struct errmsg ignored;
    int result;

    if (hearing->change.id || hearing->change.queue || !policy_limits_jobs(site->policy))
        return false;
    tally_lock();
    result = tally_read(job->uid, job->pool, owner);
    tally_unlock();
    return result == 0 &&
           replan_job(site, job, &hearing->record, &hearing->change, plan, &ignored) == 0 &&
           plan->stays_unrouted;
}

/* Returns whether it has loaded one, which it does once in a round at most. */
static bool load_fresh_inventory(struct judge *judge, struct replan_site *site)
{
    struct errmsg ignored;

    if (judge->fresh)
        return false;
    judge->fresh = cluster_inventory(&ignored);
    if (!judge->fresh)
        return false;
    site->inventory = judge->fresh;
    return true;
}

static enum result make_plan(struct judge *judge, const struct hearing *hearing,
                             struct replan *plan, struct errmsg *err)
{
    const struct job *job = hearing->job;
    struct submitter owner = {0};
    struct replan_site site = {.policy = judge->round->policy,
                               .inventory = judge->fresh ? judge->fresh : judge->round->inventory,
                               .owner = &owner};
    enum site_answer known = site_submitter(job->uid, job->gid, job->pool, &owner, err);

    if (known != SITE_KNOWN)
        return known == SITE_FAILED ? RESULT_REFUSED : RESULT_LATER;
    if (finds_no_room(&site, &owner, hearing, plan))
        return RESULT_DONE;
    if (policy_needs_submitter(site.policy))
        site.script = load_script(job);
    /* A moved job may get its owner's default QOS, and an old one would go unnoticed. */
    if (hearing->change.id && hearing->change.queue && job->qos)
        load_fresh_inventory(judge, &site);
    if (replan_counted(&site, &owner, hearing, plan, err) == 0)
        return RESULT_DONE;
    if (!plan->may_be_stale || !hearing->change.id || !load_fresh_inventory(judge, &site))
        return RESULT_REFUSED;
    return replan_counted(&site, &owner, hearing, plan, err) == 0 ? RESULT_DONE : RESULT_REFUSED;
}

static const char *comment_with(const struct job *job, const struct job_notes *notes)
{
    return job_notes_write(job->pool, job_slurm_info(job)->comment, notes);
}

/* Writes the record, and takes the request out of the notes if there was one. */
static int store(struct round *round, const struct hearing *hearing, job_desc_msg_t update,
                 struct errmsg *err)
{
    const struct job *job = hearing->job;

    if (job->notes.change || job->notes.queue)
        update.comment = (char *)comment_with(job, &hearing->notes);
    return round_store(round, job_slurm_info(job), &update, &hearing->record, err);
}

static enum result replan_and_send(struct judge *judge, struct hearing *hearing, struct errmsg *err)
{
    struct round *round = judge->round;
    const struct job *job = hearing->job;
    struct job_notes notes = hearing->notes;
    const char *comment = NULL;
    struct replan plan;
    enum result result = make_plan(judge, hearing, &plan, err);

    if (result != RESULT_DONE || plan.stays_unrouted)
        return result;
    plan.record.verdict = (struct change_verdict){.id = hearing->change.id};
    if (!plan.record.native) {
        holds_mark(&plan.record, job, round->policy);
        notes.walltime = 0; /* the record has it */
    }
    if (hearing->change.id) {
        comment = comment_with(job, &notes);
        if (!comment)
            return errmsg_nomem(err);
    }
    return resettle_job(round, job, &hearing->record, &plan, comment, err);
}

/* The job may have been released since the command looked at it. */
static enum result change_hold(struct round *round, struct hearing *hearing, struct errmsg *err)
{
    bool wanted = hearing->change.user_hold == HOLD_SET;

    hearing->record.verdict = (struct change_verdict){.id = hearing->change.id};
    if (holds_are_ours(&hearing->record))
        hearing->record.user_hold = wanted;
    else if (!(hearing->job->holds & HOLD_SYSTEM) &&
             holds_send(round, hearing->job, wanted, err) < 0)
        return RESULT_REFUSED;
    return store(round, hearing, job_update_nothing(), err);
}

static enum result change_depend(struct round *round, struct hearing *hearing, struct errmsg *err)
{
    const struct job *job = hearing->job;
    struct record record = hearing->record;
    struct depend depend = {0};

    if (record.native)
        return errmsg_set(err, STATUS_BAD_DEPENDENCY,
                          "depend: a native Slurm job takes only the after types, without a count");
    if (hearing->change.depend && depend_parse(job->pool, hearing->change.depend, &depend, err) < 0)
        return RESULT_REFUSED;
    record.attributes.text[ATTR_DEPEND] = depend.watched;
    record.awaits_jobs = depend.is_awaited;
    record.met = NULL;
    if (holds_settle(round, job, &record, err) < 0)
        return RESULT_REFUSED;
    hearing->record = record;
    hearing->record.verdict = (struct change_verdict){.id = hearing->change.id};
    return store(round, hearing, job_update_nothing(), err);
}

static enum result decide(struct judge *judge, struct hearing *hearing, struct errmsg *err)
{
    const struct job *job = hearing->job;

    if (change_parse(job->pool, job->notes.change, &hearing->change, err) < 0 ||
        job_require_waiting(job, err) < 0)
        return RESULT_REFUSED;
    if (hearing->change.user_hold != HOLD_UNCHANGED)
        return change_hold(judge->round, hearing, err);
    if (hearing->change.replaces_depend)
        return change_depend(judge->round, hearing, err);
    if (!hearing->change.queue && !change_names_resources(&hearing->change))
        return errmsg_set(err, STATUS_USAGE, "the change names nothing; use qmove or qalter");
    if (!judge->round->policy)
        return errmsg_set(err, STATUS_FAILED,
                          "the site's policy does not load; tell an administrator");
    return replan_and_send(judge, hearing, err);
}

static void refuse(struct round *round, struct hearing *hearing, const struct errmsg *refusal)
{
    struct errmsg err;

    hearing->record.verdict =
        (struct change_verdict){hearing->change.id, refusal->status, refusal->text};
    if (store(round, hearing, job_update_nothing(), &err) < 0 && !job_error_is_state(&err))
        slurm_error("nodespec: job %s: cannot store a refusal: %s", hearing->job->full_id,
                    err.text);
}

static void hear(struct judge *judge, struct hearing *hearing)
{
    struct errmsg err;
    enum result result = decide(judge, hearing, &err);

    if (result == RESULT_REFUSED)
        refuse(judge->round, hearing, &err);
    /* The other duties leave a job alone in the round that has changed it. */
    round_look_again(judge->round, result == RESULT_LATER ? RETRY_MS : AT_ONCE_MS);
}

/* A job that no queue takes any more stays where it is, and its record says why. */
static void route(struct judge *judge, struct hearing *hearing)
{
    struct errmsg err;
    enum result result = replan_and_send(judge, hearing, &err);

    hearing->change.id = VERDICT_UNASKED;
    if (result == RESULT_REFUSED && !text_equal(err.text, hearing->record.verdict.text))
        refuse(judge->round, hearing, &err);
    if (round_has_changed(judge->round, job_slurm_info(hearing->job)) && result == RESULT_DONE)
        round_look_again(judge->round, AT_ONCE_MS);
    round_look_again(judge->round, ROUTE_MS);
}

/* Release 0.1 kept a move in the notes, and left a mark of a stopped queue behind. Its records say
 * so themselves. A native job had no record, so anyone could have written its notes: it is judged.
 */
static void adopt_old_move(struct judge *judge, struct hearing *hearing)
{
    const struct job *job = hearing->job;
    struct record *record = &hearing->record;
    bool holds = text_equal(job->notes.partition, job->partition);
    struct replan plan;
    struct errmsg err;

    if (holds && record->native) {
        enum result result;

        hearing->change.queue = job->notes.queue;
        result = make_plan(judge, hearing, &plan, &err);
        if (result == RESULT_LATER) {
            round_look_again(judge->round, RETRY_MS);
            return;
        }
        holds = result == RESULT_DONE && text_equal(plan.record.queue, job->notes.queue) &&
                text_equal(plan.record.partition, job->partition);
    }
    if (holds && !text_equal(record->queue, job->notes.queue)) {
        record->queue = job->notes.queue;
        record->queue_stopped = false;
    }
    if (holds)
        record->partition = job->partition;
    record->owns_queue = true;
    hearing->notes.change = job->notes.change;
    if (store(judge->round, hearing, job_update_nothing(), &err) == 0)
        round_look_again(judge->round, AT_ONCE_MS);
}

static void undo(struct round *round, struct hearing *hearing)
{
    struct errmsg err;

    if (resettle_undo(round, hearing->job, &hearing->record, &err) == 0) {
        round_look_again(round, AT_ONCE_MS);
        return;
    }
    slurm_error("nodespec: job %s: cannot take back a change: %s", hearing->job->full_id, err.text);
    round_look_again(round, UNDO_MS);
}

static bool waits_for_route(const struct round *round, const struct job *job)
{
    const struct queue *queue;

    if (!round->policy || !job_is_waiting(job) || !job_in_stopped_queue(job))
        return false;
    queue = policy_queue(round->policy, job->queue);
    return queue && queue->routing && queue->started;
}

static void look_at(struct round *round, const struct job *job, void *context)
{
    const struct record *head = job->head ? job->head : job->native_head;
    bool unsettled = head && head->unsettled;
    bool old_move = job->notes.queue && round->policy && !(head && head->owns_queue);
    struct hearing hearing = {.job = job, .notes = job->notes};

    if (!unsettled && !old_move && !job->notes.change && !waits_for_route(round, job))
        return;
    if (!round_read_record(job->pool, job_slurm_info(job), &hearing.record))
        hearing.record = replan_native_record(job);
    hearing.notes.change = hearing.notes.queue = hearing.notes.partition = NULL;
    if (unsettled)
        undo(round, &hearing);
    else if (old_move)
        adopt_old_move(context, &hearing);
    else if (job->notes.change)
        hear(context, &hearing);
    else
        route(context, &hearing);
}

void judge_changes(struct round *round)
{
    struct judge judge = {.round = round};

    round_visit_unfinished(round, look_at, &judge);
    inventory_destroy(judge.fresh);
}
