#include "lib/jobs/job_control.h"

#include "lib/slurm/error.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#define BAD_STATE "Request invalid for state of job: "

/* How Slurm names the job. NULL if memory runs out. */
static char *slurm_id(const struct job_view *view, bool whole_array)
{
    struct pool *pool = &view->viewer->scratch;
    struct jobid id = view->job.id;
    char *indexes, *text;

    if (id.form == JOBID_ELEMENT)
        return pool_printf(pool, "%" PRIu32 "_%" PRIu32, id.number, id.index);
    if (id.form == JOBID_PLAIN || whole_array || !view->info->array_bitmap)
        return pool_printf(pool, "%" PRIu32, id.number);
    indexes = slurm_bit_fmt_full((bitstr_t *)view->info->array_bitmap);
    text = pool_printf(pool, "%" PRIu32 "_%s", id.number, indexes);
    slurm_xfree((void **)&indexes);
    return text;
}

/* For elements of an array, Slurm reports success and puts the outcome in a list. */
static int check_outcomes(int result, job_array_resp_msg_t *outcomes, struct errmsg *err)
{
    int code = error_code(result);

    for (uint32_t i = 0; outcomes && !code && i < outcomes->job_array_count; i++)
        code = (int)outcomes->error_code[i];
    slurm_free_job_array_resp(outcomes);
    return error_check(code, err);
}

static int send_update(char *id, job_desc_msg_t *change, struct errmsg *err)
{
    job_array_resp_msg_t *outcomes = NULL;
    int result;

    if (!id)
        return errmsg_nomem(err);
    change->job_id_str = id;
    result = slurm_update_job2(change, &outcomes);
    /* A slot limit is the whole array's, and holds even though finished elements refuse it. */
    for (uint32_t i = 0; change->array_inx && outcomes && i < outcomes->job_array_count; i++)
        if (outcomes->error_code[i] == ESLURM_JOB_FINISHED)
            outcomes->error_code[i] = SLURM_SUCCESS;
    return check_outcomes(result, outcomes, err);
}

static job_desc_msg_t no_change(void)
{
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    return change;
}

int job_update(const struct job_view *view, job_desc_msg_t change, const struct job_notes *notes,
               struct errmsg *err)
{
    const char *old = view->info->comment ? view->info->comment : "";
    char *comment = job_notes_write(&view->viewer->scratch, old, notes);

    if (!comment)
        return errmsg_nomem(err);
    if (!text_equal(comment, old))
        change.comment = comment;
    /* 24.11 takes a slot limit only under the whole array's id. */
    if (change.array_inx) {
        char *array = pool_printf(&view->viewer->scratch, "%" PRIu32, view->job.id.number);
        job_desc_msg_t limit = no_change();

        limit.array_inx = change.array_inx;
        change.array_inx = NULL;
        if (send_update(array, &limit, err) < 0)
            return -1;
    }
    return send_update(slurm_id(view, false), &change, err);
}

int job_update_component(const struct job_view *view, size_t component, job_desc_msg_t change,
                         struct errmsg *err)
{
    char *id = view->info->het_job_id ? pool_printf(&view->viewer->scratch, "%" PRIu32 "+%zu",
                                                    view->job.id.number, component)
                                      : slurm_id(view, false);

    return send_update(id, &change, err);
}

int job_require_unfinished(const struct job_view *view, struct errmsg *err)
{
    if (view->state == 'C' || view->state == 'E')
        return errmsg_set(err, STATUS_BAD_STATE, BAD_STATE "it has already ended");
    return 0;
}

int job_require_waiting(const struct job_view *view, struct errmsg *err)
{
    if (job_require_unfinished(view, err) < 0)
        return -1;
    if (view->started)
        return errmsg_set(err, STATUS_BAD_STATE, BAD_STATE "it has already started");
    return 0;
}

/* Only the controller knows who its operators are. It lets nobody else set a job's site factor, so
 * setting that to what it is asks the question and changes nothing. Asked of a whole
 * heterogeneous job, it would refuse the first component and report on the last. */
int job_require_operator(const struct job_view *view, const char *deed, struct errmsg *err)
{
    job_desc_msg_t probe = no_change();

    if (getuid() == 0 || getuid() == slurm_conf.slurm_user_id)
        return 0;
    probe.site_factor = view->info->site_factor;
    if (job_update_component(view, 0, probe, err) == 0)
        return 0;
    if (err->status == STATUS_FAILED)
        return -1;
    return errmsg_set(err, STATUS_DENIED, "Unauthorized Request: only an operator may %s", deed);
}

int job_delete(const struct job_view *view, struct errmsg *err)
{
    char *id = slurm_id(view, true);
    job_desc_msg_t nothing = no_change();

    if (job_require_unfinished(view, err) < 0)
        return -1;
    if (!id)
        return errmsg_nomem(err);
    /* Slurm forgets a deleted element that had no record of its own. An update gives it one. */
    if (view->job.id.form == JOBID_ELEMENT && view->info->array_task_id == NO_VAL &&
        send_update(id, &nothing, err) < 0)
        return -1;
    return error_check(slurm_kill_job2(id, SIGKILL, 0, NULL), err);
}

void job_set_walltime(job_desc_msg_t *change, struct job_notes *notes, uint64_t seconds)
{
    change->time_limit = (uint32_t)((seconds + 59) / 60);
    notes->walltime = seconds;
}

/* Slurm keeps one hold, so a system hold covers the user's. */
static int set_holds(const struct job_view *view, unsigned wanted, unsigned changed,
                     struct errmsg *err)
{
    job_desc_msg_t change = no_change();
    struct job_notes notes = view->notes;
    bool by_system = wanted & HOLD_SYSTEM;

    if (changed & HOLD_SYSTEM &&
        job_require_operator(view, "set or release a system hold", err) < 0)
        return -1;
    notes.user_hold = by_system && wanted & HOLD_USER;
    change.priority = by_system || wanted & HOLD_USER ? 0 : INFINITE;
    change.alloc_sid = by_system ? ALLOC_SID_ADMIN_HOLD : ALLOC_SID_USER_HOLD;
    return job_update(view, change, &notes, err);
}

int job_hold(const struct job_view *view, unsigned holds, struct errmsg *err)
{
    if (job_require_unfinished(view, err) < 0)
        return -1;
    if (job_in_stopped_queue(view) && !view->started)
        return errmsg_set(
            err, STATUS_BAD_STATE,
            BAD_STATE "starting its queue would lift the hold; delete it, and submit it with -h");
    return set_holds(view, view->holds | holds, holds, err);
}

int job_release(const struct job_view *view, unsigned holds, struct errmsg *err)
{
    unsigned left = view->holds & ~(holds & HOLD_USER ? holds | HOLD_QUEUE : holds);

    if (job_require_unfinished(view, err) < 0)
        return -1;
    if (left != view->holds)
        return set_holds(view, left, holds, err);
    if (view->holds & HOLD_SYSTEM)
        return errmsg_set(err, STATUS_NOT_HELD,
                          "it has only a system hold; an operator can release that with qrls -h s");
    if (view->holds & HOLD_DEPENDENCY)
        return errmsg_set(err, STATUS_NOT_HELD,
                          "it is held only by its dependency; drop that with qalter -W depend=");
    return errmsg_set(err, STATUS_NOT_HELD, "it has no such hold, so there is nothing to release");
}

static int require_running(const struct job_view *view, struct errmsg *err)
{
    if (job_require_unfinished(view, err) < 0)
        return -1;
    if (!view->started)
        return errmsg_set(err, STATUS_BAD_STATE, BAD_STATE "it has not started");
    return 0;
}

int job_signal(const struct job_view *view, int signal, struct errmsg *err)
{
    job_array_resp_msg_t *outcomes = NULL;
    char *id = slurm_id(view, false);
    int result;

    if (require_running(view, err) < 0)
        return -1;
    if (!id)
        return errmsg_nomem(err);
    if (signal >= 0)
        return error_check(slurm_kill_job2(id, (uint16_t)signal, KILL_FULL_JOB, NULL), err);
    /* 26.05 would let the owner, where Torque and earlier releases do not. */
    if (job_require_operator(view, "suspend or resume a job", err) < 0)
        return -1;
    result =
        signal == SIGNAL_SUSPEND ? slurm_suspend2(id, &outcomes) : slurm_resume2(id, &outcomes);
    return check_outcomes(result, outcomes, err);
}

int job_rerun(const struct job_view *view, struct errmsg *err)
{
    job_array_resp_msg_t *outcomes = NULL;
    char *id = slurm_id(view, false);
    int result;

    if (view->state != 'C' && require_running(view, err) < 0)
        return -1;
    if (job_require_operator(view, "rerun a job; its owner can use scontrol requeue", err) < 0)
        return -1;
    if (!view->info->requeue || !view->info->batch_flag)
        return errmsg_set(err, STATUS_NOT_RERUNNABLE,
                          "job is not rerunnable; delete it and submit it again");
    if (!id)
        return errmsg_nomem(err);
    result = slurm_requeue2(id, 0, &outcomes);
    return check_outcomes(result, outcomes, err);
}
