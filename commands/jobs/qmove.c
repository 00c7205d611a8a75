#include "commands/jobs/control.h"
#include "lib/jobs/job_control.h"
#include "lib/jobs/job_needs.h"
#include "lib/slurm/qos.h"
#include "lib/util/text.h"

#include <string.h>

static const char usage[] = "usage: qmove QUEUE ID...\n"
                            "\n"
                            "Moves jobs that have not started to another queue, if that queue "
                            "would take them as they are.\n";

struct move {
    const struct job *job;
    struct job_change *planned;
    struct pool *pool;
    struct request request; /* the job as it is */
    struct decision decision;
    struct plan plan;
};

static const char *destination;

static int set_resource(struct move *move, enum resource_id id, const char *text,
                        struct errmsg *err)
{
    return resources_set(&move->request.resources, move->pool, id, text, (struct origin){0}, err);
}

/* The job keeps its shape, so one that named none must not take the new queue's default. */
static int describe_job(struct move *move, struct errmsg *err)
{
    const struct job *job = move->job;
    const slurm_job_info_t *info = job_slurm_info(job);
    struct job_needs needs;

    if (job_needs(job, &needs, err) < 0)
        return -1;
    move->request = (struct request){
        .submitted_by = info->batch_flag ? BY_QSUB : BY_INTERACTIVE,
        .queue = destination,
        .name = info->name ? info->name : "",
        .account = info->account,
        .array_size = info->array_job_id ? job_batch_size(job->source) : 0,
        .one_job = !info->het_job_id,
        .resources = needs.resources,
    };
    move->request.resources.item[RES_NODECT] = (struct resource){0};
    move->request.resources.item[RES_PARTITION] = (struct resource){0};
    if (!job_record(job) && !info->het_job_id && info->features &&
        text_only(info->features, TEXT_LETTERS TEXT_DIGITS "_-.&") &&
        set_resource(move, RES_FEATURE, info->features, err) < 0)
        return -1;
    return resources_have_shape(&needs.resources) ? 0 : set_resource(move, RES_NODES, "1", err);
}

/* Of all that the policy would give a new job, a moved one takes only a walltime that it lacks. */
static int ask_policy(struct move *move, struct errmsg *err)
{
    struct policy *policy = status_policy(err);
    struct resource *walltime = &move->request.resources.item[RES_WALLTIME];
    struct request decided = move->request;
    struct submitter who = {0};

    if (!policy)
        return -1;
    if (submitter_look_up(move->pool, job_slurm_info(move->job)->user_id,
                          job_slurm_info(move->job)->group_id, &who) < 0)
        return errmsg_set(err, STATUS_FAILED, "cannot look up its owner; try again");
    if (policy_apply(policy, move->pool, status_inventory(), &who, &decided, &move->decision, err) <
        0)
        return -1;
    if (move->decision.stopped)
        return errmsg_set(err, STATUS_QUEUE_DISABLED,
                          "queue %s: is not started; move the job once it is",
                          move->decision.queue);
    if (!walltime->text)
        *walltime = decided.resources.item[RES_WALLTIME];
    return 0;
}

/* The record cannot change, and the job's start is checked against it. */
static int check_same_layout(const struct move *move, struct errmsg *err)
{
    struct record record = *job_record(move->job);
    const char *before = record_for_node(&record, move->pool, err), *after;

    record.extent_count = move->plan.count;
    record.extents = command_need(pool_array(move->pool, move->plan.count, sizeof *record.extents));
    for (size_t i = 0; i < move->plan.count; i++)
        record.extents[i] = move->plan.components[i].extent;
    record.order = move->plan.order;
    record.order_count = move->plan.order_count;
    after = record_for_node(&record, move->pool, err);
    if (!before || !after)
        return -1;
    if (text_equal(before, after) && text_equal(move->plan.components[0].batch_features,
                                                job_slurm_info(move->job)->batch_features))
        return 0;
    return errmsg_set(
        err, STATUS_EXCEEDS,
        "queue %s would lay the job out in another way; delete it and resubmit it there",
        move->decision.queue);
}

/* What to send for a list that is to become wanted; NULL if it is that already. */
static char *list_change(const char *now, const char *wanted)
{
    wanted = wanted ? wanted : "";
    return text_equal(now ? now : "", wanted) ? NULL : (char *)wanted;
}

/* The exclusions that keep components from starving each other depend on the partition's nodes.
 * Each component moves by itself, as Slurm reports only on the last of a whole job's. */
static int send_components(const struct move *move, struct errmsg *err)
{
    for (size_t i = 0; i < move->plan.count && i < move->job->source->record_count; i++) {
        const slurm_job_info_t *info = move->job->source->records[i];
        job_desc_msg_t change;

        slurm_init_job_desc_msg(&change);
        change.partition = list_change(info->partition, move->decision.partition->name);
        change.features = list_change(info->features, move->plan.components[i].features);
        change.exc_nodes = list_change(info->exc_nodes, move->plan.components[i].excluded);
        if ((change.partition || change.features || change.exc_nodes) &&
            job_change_component(move->planned, move->job, i, change, err) < 0)
            return -1;
    }
    return 0;
}

/* A job that names no QOS gets the new queue's, or its owner's in place of the old queue's. From
 * 24.11 on, Slurm takes no empty one, and gives a whole job's to the first component alone. */
static int send_qos(const struct move *move, struct errmsg *err)
{
    const struct job *job = move->job;
    const struct queue *old = policy_queue(status_policy(err), job->queue);
    const char *qos = move->decision.qos;
    job_desc_msg_t change;

    if (move->request.resources.item[RES_QOS].text || !job_slurm_info(job)->qos ||
        (!qos && (!old || !old->qos)))
        return 0;
    if (!qos && !(qos = qos_default(move->pool, job->user, job_slurm_info(job)->account,
                                    move->decision.partition->name, err)))
        return -1;
    slurm_init_job_desc_msg(&change);
    change.qos = (char *)qos;
    for (size_t i = 0; i < job->source->record_count; i++)
        if (job_change_component(move->planned, job, i, change, err) < 0)
            return -1;
    return 0;
}

static int send_move(const struct move *move, struct errmsg *err)
{
    const struct job *job = move->job;
    struct job_notes notes = job->notes;
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    notes.queue = move->decision.queue;
    notes.partition = move->decision.partition->name;
    if (!job_record(job) && !text_equal(notes.partition, job->partition))
        change.partition = (char *)notes.partition;
    if (!job_walltime(job) && move->request.resources.item[RES_WALLTIME].amount)
        job_set_walltime(&change, &notes, move->request.resources.item[RES_WALLTIME].amount);
    if (job->holds & HOLD_QUEUE)
        change.priority = INFINITE;
    return job_change_update(move->planned, job, change, &notes, err);
}

static int move_job(const struct job *job, const void *unused, struct job_change *planned,
                    struct errmsg *err)
{
    struct move move = {.job = job, .planned = planned, .pool = job->pool};

    (void)unused;
    if (job_require_waiting(job, err) < 0 || describe_job(&move, err) < 0 ||
        ask_policy(&move, err) < 0 ||
        plan_create(move.pool, &move.request, &move.decision.rules, status_inventory(),
                    move.decision.partition, &move.plan, err) < 0 ||
        (job_record(job) && check_same_layout(&move, err) < 0))
        return -1;
    /* The QOS goes first, as it is what Slurm may refuse. */
    if (send_qos(&move, err) < 0 || (job_record(job) && send_components(&move, err) < 0))
        return -1;
    return send_move(&move, err);
}

int main(int argc, char **argv)
{
    const struct job_action action = {.plan = move_job};

    command_begin(argc, argv, usage);
    if (argc < 3 || *argv[1] == '-')
        status_usage(usage, "give a queue, then the jobs");
    destination = status_queue_name(argv[1]);
    status_connect();
    return command_end(control_jobs(&action, argv + 2, (size_t)(argc - 2)));
}
