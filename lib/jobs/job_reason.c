#include "lib/jobs/job_reason.h"

#include "lib/jobs/job_offline.h"
#include "lib/util/text.h"

#include <time.h>

static const struct {
    unsigned hold;
    const char *text;
} holds[] = {
    {HOLD_SYSTEM, "Job is under a system hold, which an operator can release with qrls -h s"},
    {HOLD_USER, "Job is held; release it with qrls"},
    {HOLD_QUEUE, "Queue not started"},
    {HOLD_DEPENDENCY, "Waiting for the jobs that it depends on"},
    {HOLD_SLOT_LIMIT, "The array already runs as many elements as its limit allows"},
};

/* How much a reason says. Each component of a job has its own, and one that merely waits for the
 * others is given one of the first kinds. */
enum weight {
    NOT_LOOKED_AT,
    BEHIND_OTHERS,
    NODES_BUSY,
    NODES_AWAY,
    HELD_BACK, /* it would not start even with all nodes free */
    NEVER,
};

/* By the start of Slurm's name for the reason, as releases add to them. The last takes any. */
static const struct reason {
    const char *name;
    enum weight weight;
    const char *text;
} reasons[] = {
    {"None", NOT_LOOKED_AT, "The scheduler has not looked at the job yet"},
    {"Priority", BEHIND_OTHERS, "Jobs of higher priority are ahead of it"},
    {"Resources", NODES_BUSY, "Not enough of the right type of nodes are available"},
    {"ReqNodeNotAvail", NODES_AWAY, "Nodes that it needs are down, offline or reserved"},
    {"NodeDown", NODES_AWAY, "A node that it needs is down"},
    {"BadConstraints", NODES_AWAY, "No nodes match what it asks for"},
    /* Slurm keeps this one until it next looks at the job, though the time has come. */
    {"BeginTime", NOT_LOOKED_AT, "The scheduler has not looked at the job yet"},
    {"DependencyNever", NEVER,
     "A job that it depends on did not end as required; delete or alter it"},
    {"Licenses", HELD_BACK, "Not enough software licences are free"},
    {"Reservation", HELD_BACK, "Waiting for its reservation"},
    {"PartitionDown", HELD_BACK, "Queue not started"},
    {"PartitionInactive", HELD_BACK, "Queue not started"},
    {"PartitionTimeLimit", HELD_BACK,
     "Its walltime is over the queue's limit; lower it with qalter"},
    {"Partition", HELD_BACK, "It does not fit the queue's nodes or limits"},
    {"Cleaning", HELD_BACK, "Its last run is still being cleaned up"},
    {"InvalidAccount", HELD_BACK, "Its account is not valid; change it with qalter -A"},
    {"AccountNotAllowed", HELD_BACK,
     "Its account may not use this queue; change it with qalter -A"},
    {"Assoc", HELD_BACK, "It would exceed a limit of its user or account"},
    {"Max", HELD_BACK, "It would exceed a limit of its user or account"},
    {"QOS", HELD_BACK, "It would exceed a limit of its quality of service"},
    {"", HELD_BACK, "Slurm cannot start it yet"},
};

static const char *const outcomes[OUTCOME_COUNT] = {
    [OUTCOME_WALLTIME] = "Job exceeded its walltime limit",
    [OUTCOME_DEADLINE] = "Job could not end before its deadline",
    [OUTCOME_MEMORY] = "Job exceeded its memory limit",
    [OUTCOME_CPU_TIME] = "Job exceeded its CPU time limit",
    [OUTCOME_NOT_LAUNCHED] =
        "Job could not be launched; see its error file, or whether that can be written",
    [OUTCOME_ABORTED] = "Job was aborted before its script began; its error file says why",
    [OUTCOME_UNDELIVERED] = "Job ran, but its files could not be delivered",
    [OUTCOME_NODE_FAILED] = "Job ended because one of its nodes failed",
    [OUTCOME_BOOT_FAILED] = "Job ended because one of its nodes did not boot",
    [OUTCOME_PREEMPTED] = "Job was preempted by one of higher priority",
    [OUTCOME_LOST_DEPENDENCY] = "Job deleted because its dependency can never hold",
};

/* Why a job waits, as Slurm has it. */
struct cause {
    const struct reason *reason;
    const char *name, *detail;
};

static struct cause cause_named(const char *name, const char *detail)
{
    struct cause cause = {.reason = reasons, .name = name, .detail = detail};

    while (name && !text_after(name, cause.reason->name))
        cause.reason++;
    return cause;
}

static struct cause find_cause(const struct job *job)
{
    const struct record *record = job_record(job);
    struct cause weightiest = cause_named(NULL, NULL);

    /* The background pass keeps such a job off all nodes, which Slurm then takes for the cause. */
    if (record && record->tending.parked_at && record->tending.limit)
        return cause_named(record->tending.limit, NULL);
    for (size_t i = 0; i < job->component_count; i++) {
        const struct job_component *component = &job->components[i];
        struct cause cause = cause_named(component->wait_reason, component->wait_detail);

        if (!weightiest.name || cause.reason->weight > weightiest.reason->weight)
            weightiest = cause;
    }
    return weightiest;
}

static void add_slurm_words(const struct cause *cause, struct builder *text)
{
    if (cause->detail)
        builder_printf(text, " (Slurm: %s)", cause->detail);
    else if (cause->reason->weight != NOT_LOOKED_AT && cause->reason->weight != NODES_BUSY)
        builder_printf(text, " (Slurm: %s)", cause->name);
}

/* Slurm names offline nodes only for some jobs, and then often all that the cluster has. */
static void explain_nodes(const struct job *job, const struct cause *cause, struct builder *text)
{
    const struct inventory *inventory = NULL;
    struct offline_nodes offline = {0};

    if (job->head && job->reader->inventory)
        inventory = job->reader->inventory();
    if (inventory)
        offline = job_offline_nodes(job, inventory);
    if (offline.needed) {
        builder_printf(text, "Nodes that it needs are offline or down: %s", offline.hosts);
        return;
    }
    builder_printf(text, "%s", cause->reason->text);
    if (offline.hosts && cause->reason->weight >= NODES_BUSY)
        builder_printf(text, "; offline or down: %s", offline.hosts);
    else
        add_slurm_words(cause, text);
}

static const char *words_for_holds(const struct job *job)
{
    for (size_t i = 0; i < ARRAY_SIZE(holds); i++) {
        if (job->holds & holds[i].hold)
            return holds[i].text;
    }
    return NULL;
}

static void explain_wait(const struct job *job, struct builder *text)
{
    struct cause cause = find_cause(job);
    const char *held = cause.reason->weight == NEVER ? cause.reason->text : words_for_holds(job);

    builder_printf(text, "Not Running: ");
    if (job->holds == HOLD_QUEUE && job_controllers_word(job)) {
        builder_printf(text, "It cannot be routed: %s", job_controllers_word(job));
    } else if (job->holds == HOLD_QUEUE && job_record(job) && job_record(job)->unrouted) {
        builder_printf(
            text, "Its routing queue is not started, or the queues that would take it are full");
    } else if (held) {
        builder_printf(text, "%s", held);
        /* Slurm itself holds jobs for many causes, such as a launch that failed. */
        if (job->holds & HOLD_SYSTEM)
            add_slurm_words(&cause, text);
    } else if (job->eligible_at > job->reader->now && job->restarts) {
        builder_printf(text, "Job was requeued, and Slurm pauses before it runs it again");
    } else if (job->eligible_at > job->reader->now) {
        builder_printf(text, "Waiting for its start time");
    } else if (cause.reason->weight < HELD_BACK) {
        explain_nodes(job, &cause, text);
    } else {
        builder_printf(text, "%s", cause.reason->text);
        add_slurm_words(&cause, text);
    }
}

const char *job_cause_of_end(const struct job *job)
{
    if (job->outcome != OUTCOME_NONE && job->notes.undelivered)
        return job->notes.undelivered;
    if (job->outcome == OUTCOME_LOST_DEPENDENCY && job_controllers_word(job))
        return job_controllers_word(job);
    if (job->outcome == OUTCOME_DELETED)
        return job->started ? "Job was deleted while it ran" : "Job was deleted before it started";
    return outcomes[job->outcome];
}

void job_reason(const struct job *job, struct builder *text)
{
    char date[64];
    struct tm tm;

    if (job_is_waiting(job))
        explain_wait(job, text);
    else if (job_cause_of_end(job))
        builder_printf(text, "%s", job_cause_of_end(job));
    else if (job->started && localtime_r(&job->started_at, &tm) &&
             strftime(date, sizeof date, "%a %b %d at %H:%M", &tm))
        builder_printf(text, "Job started on %s", date);
}
