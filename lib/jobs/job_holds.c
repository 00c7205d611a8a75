#include "lib/jobs/job_holds.h"

#include "lib/jobs/job_control.h"
#include "lib/jobs/job_verdict.h"
#include "lib/util/text.h"

#include <string.h>

int job_holds_parse(const char *text, unsigned *holds, struct errmsg *err)
{
    if (!text_only(text, "uos"))
        return errmsg_set(err, STATUS_USAGE, "-h: '%.80s' names no holds; give any of u, o and s",
                          text);
    *holds = 0;
    if (strchr(text, 'u'))
        *holds |= HOLD_USER;
    if (strpbrk(text, "os"))
        *holds |= HOLD_SYSTEM;
    return 0;
}

bool job_was_run_by_hand(const struct job *job)
{
    return job_slurm_info(job)->site_factor == QRUN_SITE_FACTOR;
}

static bool controller_holds(const struct job *job)
{
    return job_is_waiting(job) && job->head && (job->head->queue_stopped || job->head->awaits_jobs);
}

/* Slurm keeps one hold, so a system hold covers the user's. The controller's covers it too, and
 * only the controller can note that where no scontrol of the owner's loses it. */
static int set_holds(const struct job *job, unsigned wanted, unsigned changed,
                     struct job_change *change, struct errmsg *err)
{
    bool by_system = wanted & HOLD_SYSTEM, by_user = wanted & HOLD_USER;
    job_desc_msg_t update = job_update_nothing();
    struct job_notes notes = job->notes;

    if (changed & HOLD_SYSTEM &&
        job_change_needs_operator(change, job, "set or release a system hold", err) < 0)
        return -1;
    notes.user_hold = by_system && by_user;
    update.priority = by_system || by_user || controller_holds(job) ? 0 : INFINITE;
    update.alloc_sid = by_system ? ALLOC_SID_ADMIN_HOLD : ALLOC_SID_USER_HOLD;
    if (!controller_holds(job))
        return job_change_update(change, job, update, &notes, err);
    if (changed & HOLD_SYSTEM && job_change_update(change, job, update, NULL, err) < 0)
        return -1;
    return job_change_ask(
        change, job, (struct change){.user_hold = by_user ? HOLD_SET : HOLD_LIFTED}, notes, err);
}

static int plan_hold(const struct job *job, const void *arguments, struct job_change *change,
                     struct errmsg *err)
{
    unsigned holds = *(const unsigned *)arguments;

    if (job_require_unfinished(job, err) < 0)
        return -1;
    return set_holds(job, job->holds | holds, holds, change, err);
}

static int plan_release(const struct job *job, const void *arguments, struct job_change *change,
                        struct errmsg *err)
{
    unsigned holds = *(const unsigned *)arguments;
    unsigned left = job->holds & ~holds;

    if (job_require_unfinished(job, err) < 0)
        return -1;
    if (left != job->holds)
        return set_holds(job, left, holds, change, err);
    if (job->holds & HOLD_SYSTEM)
        return errmsg_set(err, STATUS_NOT_HELD,
                          "it has only a system hold; an operator can release that with qrls -h s");
    if (job->holds & HOLD_QUEUE)
        return errmsg_set(err, STATUS_NOT_HELD,
                          "it has no such hold, and waits for its queue; move it with qmove, or "
                          "ask an operator for qrun");
    if (job->holds & HOLD_DEPENDENCY)
        return errmsg_set(err, STATUS_NOT_HELD,
                          "it is held only by its dependency; drop that with qalter -W depend=");
    return errmsg_set(err, STATUS_NOT_HELD, "it has no such hold, so there is nothing to release");
}

struct job_action job_action_hold(const unsigned *holds)
{
    return (struct job_action){.plan = plan_hold, .arguments = holds};
}

struct job_action job_action_release(const unsigned *holds)
{
    return (struct job_action){.plan = plan_release, .arguments = holds};
}
