#include "plugins/job_submit/background/resettle.h"

#include "lib/formats/own_exclusions.h"
#include "lib/jobs/job_change.h"

static const char *all_nodes(const struct inventory *inventory, struct pool *pool)
{
    struct builder list = {0};

    for (size_t i = 0; i < inventory->class_count; i++)
        class_list_members(inventory, &inventory->classes[i], 0, inventory->classes[i].size, &list);
    return builder_finish(&list, pool);
}

static int freeze(struct round *round, const struct job *job, const struct record *unsettled,
                  struct errmsg *err)
{
    const char *nodes = all_nodes(round->inventory, job->pool);
    job_desc_msg_t update = job_update_nothing();

    if (nodes)
        update.exc_nodes = exclusions_join(job->pool, NULL, nodes);
    if (!update.exc_nodes)
        return errmsg_nomem(err);
    return round_store(round, job_slurm_info(job), &update, unsettled, err);
}

enum direction { FORWARD, BACK };

static int send_as_owner(struct round *round, const slurm_job_info_t *info,
                         const struct job_settings *settings, enum direction direction,
                         struct errmsg *err)
{
    job_desc_msg_t update;

    if (!job_settings_for_owner(settings, &update))
        return 0;
    update.user_id = info->user_id;
    if (direction == FORWARD)
        return round_update(round, info, &update, NULL, err);
    if (round_store(round, info, &update, NULL, err) == 0)
        return 0;
    /* The job gets back what it had, even if its owner could not ask for that today. */
    job_settings_for_owner(settings, &update);
    return round_store(round, info, &update, NULL, err);
}

/* The first component goes last, as its exclusions are what keeps the job from starting. */
static int send_all(struct round *round, const struct job *job, const struct job_settings *settings,
                    enum direction direction, const struct record *record, const char *comment,
                    struct errmsg *err)
{
    /* What Slurm may refuse comes first, as GPUs that were added cannot be fully taken back. */
    for (size_t i = 0; i < job->component_count; i++)
        if (send_as_owner(round, job->source->records[i], &settings[i], direction, err) < 0)
            return -1;
    for (size_t i = job->component_count; i-- > 0;) {
        const slurm_job_info_t *info = job->source->records[i];
        job_desc_msg_t update;

        job_settings_for_operator(&settings[i], &update);
        if (i == 0)
            update.comment = (char *)comment;
        if (i == 0 && record->queue_stopped && info->priority != 0) {
            update.priority = 0;
            update.alloc_sid = ALLOC_SID_USER_HOLD;
        }
        if (round_store(round, info, &update, i == 0 ? record : NULL, err) < 0)
            return -1;
    }
    return 0;
}

int resettle_undo(struct round *round, const struct job *job, struct record *record,
                  struct errmsg *err)
{
    struct job_settings *undo =
        record->undo ? job_settings_parse(job->pool, record->undo, job->component_count) : NULL;
    job_desc_msg_t nothing = job_update_nothing();
    struct record settled = *record;
    int result;

    settled.unsettled = false;
    settled.undo = NULL;
    /* Only its owner's scontrol can have let it start. The node then checks it against its record.
     */
    if (undo && !job->started)
        result = send_all(round, job, undo, BACK, &settled, NULL, err);
    else
        result = round_store(round, job_slurm_info(job), &nothing, &settled, err);
    if (result == 0)
        *record = settled;
    return result;
}

int resettle_job(struct round *round, const struct job *job, struct record *record,
                 const struct replan *plan, const char *comment, struct errmsg *err)
{
    struct record unsettled = *record;
    struct errmsg ignored;

    unsettled.unsettled = true;
    unsettled.undo = job_settings_encode(plan->undo, job->component_count, job->pool);
    if (!unsettled.undo)
        return errmsg_nomem(err);
    if (freeze(round, job, &unsettled, err) < 0) {
        /* Unless the request was lost on the way, Slurm refused it and changed nothing. */
        if (err->status != STATUS_FAILED)
            return -1;
    } else if (send_all(round, job, plan->settings, FORWARD, &plan->record, comment, err) == 0) {
        *record = plan->record;
        return 0;
    }
    *record = unsettled;
    if (resettle_undo(round, job, record, &ignored) < 0)
        return errmsg_prefix(err, "the change is being taken back");
    return -1;
}
