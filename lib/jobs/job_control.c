#include "lib/jobs/job_control.h"

#include <sys/param.h>

int job_require_unfinished(const struct job *job, struct errmsg *err)
{
    if (job->state == 'C' || job->state == 'E')
        return errmsg_set(err, STATUS_BAD_STATE, BAD_STATE "it has already ended");
    return 0;
}

int job_require_waiting(const struct job *job, struct errmsg *err)
{
    if (job_require_unfinished(job, err) < 0)
        return -1;
    if (job->started)
        return errmsg_set(err, STATUS_BAD_STATE, BAD_STATE "it has already started");
    return 0;
}

static int require_running(const struct job *job, struct errmsg *err)
{
    if (job_require_unfinished(job, err) < 0)
        return -1;
    if (!job->started)
        return errmsg_set(err, STATUS_BAD_STATE, BAD_STATE "it has not started");
    return 0;
}

static int plan_delete(const struct job *job, const void *unused, struct job_change *change,
                       struct errmsg *err)
{
    /* Slurm forgets a deleted element that had no record of its own. An update gives it one. */
    bool needs_record = job->id.form == JOBID_ELEMENT && !job->slurm_number;

    (void)unused;
    if (job_require_unfinished(job, err) < 0)
        return -1;
    if (needs_record && job_change_update(change, job, job_update_nothing(), NULL, err) < 0)
        return -1;
    return job_change_add(change, job, REQUEST_KILL, 0, err);
}

static int plan_signal(const struct job *job, const void *arguments, struct job_change *change,
                       struct errmsg *err)
{
    int signal = *(const int *)arguments;

    if (require_running(job, err) < 0)
        return -1;
    if (signal >= 0)
        return job_change_add(change, job, REQUEST_SIGNAL, signal, err);
    /* 26.05 would let the owner, where Torque and earlier releases do not. */
    if (job_change_needs_operator(change, job, "suspend or resume a job", err) < 0)
        return -1;
    return job_change_add(change, job, signal == SIGNAL_SUSPEND ? REQUEST_SUSPEND : REQUEST_RESUME,
                          0, err);
}

static int plan_rerun(const struct job *job, const void *unused, struct job_change *change,
                      struct errmsg *err)
{
    (void)unused;
    if (job->state != 'C' && require_running(job, err) < 0)
        return -1;
    if (!job->rerunnable || job->interactive)
        return errmsg_set(err, STATUS_NOT_RERUNNABLE,
                          "job is not rerunnable; delete it and submit it again");
    if (job_change_needs_operator(change, job, "rerun a job; its owner can use scontrol requeue",
                                  err) < 0)
        return -1;
    return job_change_add(change, job, REQUEST_REQUEUE, 0, err);
}

struct job_action job_action_delete(void)
{
    return (struct job_action){.plan = plan_delete, .whole_arrays = true};
}

struct job_action job_action_signal(const int *signal)
{
    return (struct job_action){.plan = plan_signal, .arguments = signal};
}

struct job_action job_action_rerun(void)
{
    return (struct job_action){.plan = plan_rerun};
}
