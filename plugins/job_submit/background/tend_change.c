#include "plugins/job_submit/background/tend_change.h"

#include "lib/formats/own_exclusions.h"
#include "lib/util/text.h"

bool tend_change_begin(const struct tend_view *view, struct tend_change *change)
{
    size_t count = view->waiting->count;

    *change = (struct tend_change){
        .our_exclusions = pool_array(view->pool, count, sizeof *change->our_exclusions),
        .nice = pool_array(view->pool, count, sizeof *change->nice),
        .tending = view->record.tending,
    };
    if (!change->our_exclusions || !change->nice)
        return false;
    for (size_t i = 0; i < count; i++) {
        change->our_exclusions[i] = view->our_exclusions[i];
        change->nice[i] = view->tended.components[i].nice;
    }
    /* Sending the change gives each list its divider. */
    if (count > 1 || change->tending.owners_exclusions)
        change->tending.divides_exclusions = true;
    change->tending.owners_exclusions = NULL;
    return true;
}

static bool same_tending(const struct tending *a, const struct tending *b)
{
    return a->divides_exclusions == b->divides_exclusions && a->parked_at == b->parked_at &&
           a->cannot_be_pinned == b->cannot_be_pinned && text_equal(a->counts, b->counts);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* The request for one component. */
struct request_for {
    job_desc_msg_t fields;
    bool is_needed;
};

static int describe(const struct tend_view *view, const struct tend_change *change, size_t i,
                    time_t now, struct request_for *request)
{
    const slurm_job_info_t *info = view->waiting->components[i];
    job_desc_msg_t *fields = &request->fields;
    char *exclusions =
        exclusions_join(view->pool, view->owners_exclusions[i], change->our_exclusions[i]);

    if (!exclusions)
        return -1;
    slurm_init_job_desc_msg(fields);
    if (!text_equal(exclusions, or_empty(info->exc_nodes)))
        fields->exc_nodes = exclusions;
    if (change->features && !text_equal(change->features, or_empty(info->features)))
        fields->features = (char *)change->features;
    if (change->nice[i] != view->tended.components[i].nice)
        fields->nice = (uint32_t)((int64_t)NICE_OFFSET + change->nice[i]);
    if (change->opens_gate)
        fields->begin_time = now;
    if (change->lifts_hold)
        fields->priority = INFINITE;
    request->is_needed = fields->exc_nodes || fields->features || fields->nice != NO_VAL ||
                         change->opens_gate || change->lifts_hold;
    return 0;
}

static bool is_unchanged(const slurm_job_info_t *then, const struct job_table *now)
{
    for (size_t i = 0; i < now->count; i++) {
        const slurm_job_info_t *info = now->sorted[i];

        if (info->job_id != then->job_id)
            continue;
        return info->job_state == then->job_state && info->nice == then->nice &&
               info->eligible_time == then->eligible_time &&
               (info->priority == 0) == (then->priority == 0) &&
               text_equal(info->exc_nodes, then->exc_nodes) &&
               text_equal(info->features, then->features) &&
               text_equal(info->partition, then->partition);
    }
    return false;
}

/* On a long queue the round's view is some tenths of a second old. An update from it could undo the
 * owner's new exclusions, and under priority/basic a new nice value lifts a hold. */
static bool is_as_loaded(const struct waiting *job)
{
    struct job_scope scope = {.kind = SCOPE_JOB, .number = job->components[0]->job_id};
    struct job_table now = {0};
    struct errmsg ignored;
    bool same = job_table_load(&now, scope, &ignored) == 0;

    for (size_t i = 0; same && i < job->count; i++)
        same = is_unchanged(job->components[i], &now);
    job_table_release(&now);
    return same;
}

int tend_change_send(struct round *round, const struct tend_view *view,
                     const struct tend_change *change, struct errmsg *err)
{
    size_t count = view->waiting->count;
    struct request_for *requests = pool_array(view->pool, count, sizeof *requests);
    bool writes_record = !same_tending(&change->tending, &view->record.tending);
    bool is_needed = writes_record;
    struct record record = view->record;
    int sent = 1;

    for (size_t i = 0; i < count; i++) {
        if (!requests || describe(view, change, i, round->now, &requests[i]) < 0)
            return errmsg_nomem(err);
        is_needed |= requests[i].is_needed;
    }
    if (!is_needed)
        return 0;
    if (!is_as_loaded(view->waiting))
        return sent;

    record.tending = change->tending;
    requests[0].is_needed |= writes_record;
    for (size_t turn = 0; turn < count; turn++) {
        /* The record, on the first component, says "parked" for as long as any component is. So
         * whenever this is cut short, the next round knows. */
        size_t i = change->tending.parked_at ? turn : count - 1 - turn;

        if (!requests[i].is_needed)
            continue;
        if (round_store(round, view->waiting->components[i], &requests[i].fields,
                        i == 0 && writes_record ? &record : NULL, err) < 0)
            return -1;
        sent++;
    }
    return sent;
}
