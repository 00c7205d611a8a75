#include "lib/jobs/job_reason.h"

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

/* By the start of Slurm's name for the reason, as releases add to them. */
static const struct {
    const char *name, *text;
} reasons[] = {
    {"None", "The scheduler has not looked at the job yet"},
    {"Resources", "Not enough of the right type of nodes are available"},
    {"Priority", "Jobs of higher priority are ahead of it"},
    {"BeginTime", "Waiting for its start time"},
    {"DependencyNever", "A job that it depends on did not end as required; delete or alter it"},
    {"Licenses", "Not enough software licences are free"},
    {"Reservation", "Waiting for its reservation"},
    {"ReqNodeNotAvail", "Nodes that it needs are down, offline or reserved"},
    {"NodeDown", "A node that it needs is down"},
    {"BadConstraints", "No nodes match what it asks for"},
    {"PartitionDown", "Queue not started"},
    {"PartitionInactive", "Queue not started"},
    {"PartitionTimeLimit", "Its walltime is over the queue's limit; lower it with qalter"},
    {"Partition", "It does not fit the queue's nodes or limits"},
    {"Cleaning", "Its last run is still being cleaned up"},
    {"InvalidAccount", "Its account is not valid; change it with qalter -A"},
    {"AccountNotAllowed", "Its account may not use this queue; change it with qalter -A"},
    {"Assoc", "It would exceed a limit of its user or account"},
    {"Max", "It would exceed a limit of its user or account"},
    {"QOS", "It would exceed a limit of its quality of service"},
};

static const char *const endings[] = {
    [ENDING_WALLTIME] = "Job exceeded its walltime limit",
    [ENDING_DEADLINE] = "Job could not end before its deadline",
    [ENDING_MEMORY] = "Job exceeded its memory limit",
    [ENDING_NODE_FAILED] = "Job ended because one of its nodes failed",
    [ENDING_BOOT_FAILED] = "Job ended because one of its nodes did not boot",
    [ENDING_PREEMPTED] = "Job was preempted by one of higher priority",
    [ENDING_NOT_LAUNCHED] = NULL,
};

/* Of a heterogeneous job's components, often only the one that is short of nodes has a reason. */
static const struct job_component *component_with_reason(const struct job *job)
{
    for (size_t i = 0; i < job->component_count; i++) {
        if (job->components[i].wait_reason)
            return &job->components[i];
    }
    return &job->components[0];
}

static const char *plain_words(const struct job *job, const struct job_component *component)
{
    const char *name = component->wait_reason ? component->wait_reason : "None";

    for (size_t i = 0; !text_after(name, "DependencyNever") && i < ARRAY_SIZE(holds); i++) {
        if (job->holds & holds[i].hold)
            return holds[i].text;
    }
    if (job->eligible_at > job->reader->now)
        return job->restarts ? "Job was requeued, and Slurm pauses before it runs it again"
                             : "Waiting for its start time";
    for (size_t i = 0; i < ARRAY_SIZE(reasons); i++) {
        if (text_after(name, reasons[i].name))
            return reasons[i].text;
    }
    return "Slurm cannot start it yet";
}

static void explain_wait(const struct job *job, struct builder *text)
{
    const struct job_component *component = component_with_reason(job);
    const char *detail = component->wait_detail;

    builder_printf(text, "Not Running: %s", plain_words(job, component));
    if (!detail && !text_equal(component->wait_reason, "Resources") &&
        ((job->state == 'Q' && !job->holds) || job->holds & HOLD_SYSTEM))
        detail = component->wait_reason;
    if (detail)
        builder_printf(text, " (Slurm: %s)", detail);
}

void job_reason(const struct job *job, struct builder *text)
{
    char date[64];
    struct tm tm;

    if (job_is_waiting(job))
        explain_wait(job, text);
    else if (job->ending == ENDING_LOST_DEPENDENCY)
        builder_printf(text, "Job deleted because its dependency can never hold");
    else if (job->started && endings[job->ending])
        builder_printf(text, "%s", endings[job->ending]);
    else if (job->started && localtime_r(&job->started_at, &tm) &&
             strftime(date, sizeof date, "%a %b %d at %H:%M", &tm))
        builder_printf(text, "Job started on %s", date);
}
