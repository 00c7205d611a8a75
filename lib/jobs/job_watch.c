/* Slurm forgets a job some minutes after its end. So the record keeps a time and, for each
 * condition, how often it was met before then, as in "1700000000 3 0". */
#include "lib/jobs/job_watch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The dependency of a job, or one with no conditions if it has none that can be read. */
static struct depend depend_of(struct pool *pool, const struct record *record)
{
    const char *text = record->attributes.text[ATTR_DEPEND];
    struct errmsg ignored;
    struct depend depend;

    if (!text || depend_parse(pool, text, &depend, &ignored) < 0)
        return (struct depend){0};
    return depend;
}

static int add_precursor(const struct slurm_job *job, struct pool *pool, struct precursor **first,
                         struct errmsg *err)
{
    const char *text = record_in_comment(job->records[0]->admin_comment);
    struct errmsg ignored;
    struct record record;
    struct depend depend;

    /* Few records have the word, and parsing all would be slow. */
    if (!text || !strstr(text, "before") || record_parse(pool, text, &record, &ignored) < 0)
        return 0;
    depend = depend_of(pool, &record);
    for (size_t i = 0; i < depend.watch_count; i++) {
        const struct depend_watch *watch = &depend.watches[i];
        struct precursor *precursor;

        if (watch->kind != WATCH_BEFORE)
            continue;
        precursor = pool_array(pool, 1, sizeof *precursor);
        if (!precursor)
            return errmsg_nomem(err);
        *precursor = (struct precursor){*first, *job, watch->job, watch->event};
        *first = precursor;
    }
    return 0;
}

int job_find_precursors(const struct job_table *jobs, struct pool *pool, struct precursor **first,
                        struct errmsg *err)
{
    struct slurm_job job;
    size_t position = 0;

    *first = NULL;
    while (job_table_next(jobs, &position, &job))
        if (add_precursor(&job, pool, first, err) < 0)
            return -1;
    return 0;
}

/* Whether an event has happened to a job, may yet, or never will. */
struct happening {
    enum { NOT_YET, HAPPENED, NEVER } state;
    time_t time;
};

static struct happening happening_of(const slurm_job_info_t *info, enum depend_event event)
{
    uint32_t state = info->job_state & JOB_STATE_BASE;
    bool has_started = state != JOB_PENDING && info->nodes && *info->nodes;
    bool has_ended = state > JOB_SUSPENDED && !(info->job_state & JOB_REQUEUE);
    bool succeeded = state == JOB_COMPLETE && info->exit_code == 0;

    if (event == EVENT_START && has_started)
        return (struct happening){HAPPENED, info->start_time};
    if (!has_ended)
        return (struct happening){NOT_YET, 0};
    if (event == EVENT_END || event == (succeeded ? EVENT_SUCCESS : EVENT_FAILURE))
        return (struct happening){HAPPENED, info->end_time};
    return (struct happening){NEVER, 0};
}

/* For an array it takes every element. A job of several components follows its first. */
static struct happening happening_of_whole(const struct slurm_job *job, enum depend_event event)
{
    struct happening whole = {HAPPENED, 0};
    struct job_walk walk = {0};
    struct slurm_job batch;

    while (job_next_batch(job, &walk, &batch)) {
        struct happening one = happening_of(batch.records[0], event);

        if (one.state == NEVER)
            return one;
        if (one.state == NOT_YET)
            whole.state = NOT_YET;
        whole.time = MAX(whole.time, one.time);
    }
    return whole;
}

/* One condition's count. */
struct score {
    const struct watch_view *view;
    time_t since;      /* what happened before is in the record */
    uint64_t met;      /* in all */
    uint64_t settled;  /* before the view's complete_until */
    uint64_t possible; /* may yet happen */
    bool must_be_kept;
};

static void add_to_score(struct score *score, struct happening happening, uint32_t jobs)
{
    if (happening.state == NOT_YET)
        score->possible += jobs;
    if (happening.state != HAPPENED || happening.time < score->since)
        return;
    score->met += jobs;
    if (happening.time < score->view->complete_until)
        score->settled += jobs;
    if (happening.time < MIN(score->view->keep_before, score->view->complete_until))
        score->must_be_kept = true;
}

/* These two fail, with the cause, if the condition can never be met. */
static int score_elements(struct score *score, const struct depend_watch *watch,
                          struct errmsg *cause)
{
    struct job_walk walk = {0};
    struct slurm_job array, batch;

    if (job_table_find(score->view->jobs, (struct jobid){.number = watch->job}, &array)) {
        while (job_next_batch(&array, &walk, &batch))
            add_to_score(score, happening_of(batch.records[0], watch->event),
                         job_batch_size(&batch));
    }
    if (score->met + score->possible >= watch->count)
        return 0;
    return errmsg_set(cause, STATUS_BAD_DEPENDENCY,
                      "It waited for %" PRIu32 " elements of array %" PRIu32
                      ", and at most %" PRIu64 " can be as required",
                      watch->count, watch->job, score->met + score->possible);
}

static int score_precursors(struct score *score, const struct job *job, struct errmsg *cause)
{
    for (const struct precursor *at = score->view->precursors; at; at = at->next) {
        const slurm_job_info_t *info = at->job.records[0];
        struct happening happening;

        /* Another user could write such a record by hand, and must not start or end this job. */
        if (at->follower != job->id.number || (info->user_id != job->uid && info->user_id != 0))
            continue;
        happening = happening_of_whole(&at->job, at->event);
        if (happening.state == NEVER)
            return errmsg_set(cause, STATUS_BAD_DEPENDENCY,
                              "Job %" PRIu32
                              ", which was to come before it, did not end as required",
                              at->job.id.number);
        add_to_score(score, happening, 1);
    }
    return 0;
}

static uint64_t next_number(const char **text)
{
    char *end;
    uint64_t number = strtoull(*text, &end, 10);

    *text = end;
    return number;
}

int job_watch(const struct watch_view *view, const struct job *job, const struct record *record,
              struct watch_result *result, struct errmsg *err)
{
    const struct depend depend = depend_of(job->pool, record);
    const char *kept = record->met ? record->met : "";
    time_t since = (time_t)next_number(&kept);
    bool must_be_kept = false;
    struct builder met = {0};

    *result = (struct watch_result){.state = WATCH_MET};
    if (record->attributes.text[ATTR_DEPEND] && !depend.watch_count)
        return errmsg_nomem(err);
    builder_printf(&met, "%lld", (long long)MAX(since, view->complete_until));
    for (size_t i = 0; i < depend.watch_count && result->state != WATCH_LOST; i++) {
        const struct depend_watch *watch = &depend.watches[i];
        struct score score = {.view = view, .since = since};
        int open;

        if (watch->kind == WATCH_BEFORE)
            continue;
        score.met = score.settled = next_number(&kept);
        open = watch->kind == WATCH_ON ? score_precursors(&score, job, &result->cause)
                                       : score_elements(&score, watch, &result->cause);
        if (open < 0)
            result->state = WATCH_LOST;
        else if (score.met < watch->count)
            result->state = WATCH_OPEN;
        must_be_kept = must_be_kept || score.must_be_kept;
        builder_printf(&met, " %" PRIu64, score.settled);
    }
    if (!must_be_kept) {
        builder_discard(&met);
        return 0;
    }
    result->met = builder_finish(&met, job->pool);
    return result->met ? 0 : errmsg_nomem(err);
}
