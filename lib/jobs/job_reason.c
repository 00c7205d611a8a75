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

static const char *const endings[JOB_END] = {
    [JOB_TIMEOUT] = "Job exceeded its walltime limit",
    [JOB_DEADLINE] = "Job could not end before its deadline",
    [JOB_OOM] = "Job exceeded its memory limit",
    [JOB_NODE_FAIL] = "Job ended because one of its nodes failed",
    [JOB_BOOT_FAIL] = "Job ended because one of its nodes did not boot",
    [JOB_PREEMPTED] = "Job was preempted by one of higher priority",
};

/* Of a heterogeneous job's components, often only the one that is short of nodes has a reason. */
static const slurm_job_info_t *record_with_reason(const struct job_view *view)
{
    for (size_t i = 0; view->info->het_job_id && i < view->job.record_count; i++) {
        if (view->job.records[i]->state_reason != WAIT_NO_REASON)
            return view->job.records[i];
    }
    return view->info;
}

static const char *plain_words(const struct job_view *view, const slurm_job_info_t *info)
{
    const char *name = slurm_job_reason_string(info->state_reason);

    for (size_t i = 0; info->state_reason != WAIT_DEP_INVALID && i < ARRAY_SIZE(holds); i++) {
        if (view->holds & holds[i].hold)
            return holds[i].text;
    }
    if (info->eligible_time > view->viewer->now)
        return info->restart_cnt ? "Job was requeued, and Slurm pauses before it runs it again"
                                 : "Waiting for its start time";
    for (size_t i = 0; i < ARRAY_SIZE(reasons); i++) {
        if (text_after(name, reasons[i].name))
            return reasons[i].text;
    }
    return "Slurm cannot start it yet";
}

static void explain_wait(const struct job_view *view, struct builder *text)
{
    const slurm_job_info_t *info = record_with_reason(view);
    const char *words = plain_words(view, info);
    const char *detail = info->state_desc;

    builder_printf(text, "Not Running: %s", words);
    if (!detail && info->state_reason != WAIT_NO_REASON && info->state_reason != WAIT_RESOURCES &&
        ((view->state == 'Q' && !view->holds) || view->holds & HOLD_SYSTEM))
        detail = slurm_job_reason_string(info->state_reason);
    if (detail && *detail)
        builder_printf(text, " (Slurm: %s)", detail);
}

void job_reason(const struct job_view *view, struct builder *text)
{
    uint32_t state = view->info->job_state & JOB_STATE_BASE;
    char date[64];
    struct tm tm;

    if (state == JOB_PENDING)
        explain_wait(view, text);
    else if (job_lost_dependency(view))
        builder_printf(text, "Job deleted because its dependency can never hold");
    else if (view->started && state < JOB_END && endings[state])
        builder_printf(text, "%s", endings[state]);
    else if (view->started && localtime_r(&view->info->start_time, &tm) &&
             strftime(date, sizeof date, "%a %b %d at %H:%M", &tm))
        builder_printf(text, "Job started on %s", date);
}
