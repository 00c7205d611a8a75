#include "lib/jobs/job_story.h"

#include "lib/jobs/job_reason.h"
#include "lib/jobs/job_report.h"
#include "lib/util/text.h"

struct story {
    const struct job *job;
    struct report report;
    struct story_line *first, *last;
    bool failed;
};

static const char *value_of(const struct story *story, const char *name)
{
    const char *value = report_find(&story->report, name, NULL);

    return value ? value : "";
}

static void add_built(struct story *story, time_t when, enum story_source source,
                      struct builder *text)
{
    struct story_line *line = pool_array(story->job->pool, 1, sizeof *line);
    char *words = builder_finish(text, story->job->pool);

    if (!line || !words) {
        story->failed = true;
        return;
    }
    *line = (struct story_line){.when = when, .source = source, .text = text_make_safe(words)};
    if (story->last)
        story->last->next = line;
    else
        story->first = line;
    story->last = line;
}

__attribute__((format(printf, 4, 5))) static void
add_line(struct story *story, time_t when, enum story_source source, const char *format, ...)
{
    struct builder text = {0};
    va_list args;

    va_start(args, format);
    builder_vprintf(&text, format, args);
    va_end(args);
    add_built(story, when, source, &text);
}

/* Adds NAME=value, or NAME.resource=value, for each of the report's fields that has the name. */
static void add_fields(const struct report *report, const char *name, const char *shown_as,
                       const char *separator, struct builder *text)
{
    for (size_t i = 0; i < report->count; i++) {
        const struct field *field = &report->fields[i];

        if (!text_equal(field->name, name))
            continue;
        builder_join(text, separator, shown_as);
        if (field->resource)
            builder_printf(text, ".%s", field->resource);
        builder_printf(text, "=%s", field->value);
    }
}

static void add_result(const struct report *report, const char *separator, struct builder *text)
{
    add_fields(report, "exit_status", "Exit_status", separator, text);
    add_fields(report, "resources_used", "resources_used", separator, text);
}

/* A record of Torque's accounting log, which has names of its own for the attributes. */
static void add_accounting(struct story *story, time_t when, bool at_end)
{
    static const char *const names[][2] = {
        {"euser", "user"},       {"egroup", "group"},        {"Account_Name", "account"},
        {"Job_Name", "jobname"}, {"queue", "queue"},         {"ctime", "ctime"},
        {"qtime", "qtime"},      {"etime", "etime"},         {"start_time", "start"},
        {"Job_Owner", "owner"},  {"exec_host", "exec_host"}, {"Resource_List", "Resource_List"},
    };
    struct builder text = {0};

    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        add_fields(&story->report, names[i][0], names[i][1], " ", &text);
    if (at_end) {
        add_fields(&story->report, "comp_time", "end", " ", &text);
        add_result(&story->report, " ", &text);
    }
    add_built(story, when, FROM_ACCOUNTING, &text);
}

static void tell_submission(struct story *story)
{
    const struct job *job = story->job;
    const char *first_queue = job->head ? job->head->first_queue : NULL;

    add_line(story, job->submitted_at, FROM_SERVER,
             "Job Queued at request of %s, owner = %s, job name = %s, queue = %s",
             value_of(story, "Job_Owner"), value_of(story, "Job_Owner"), job->name,
             first_queue ? first_queue : job->queue);
    if (first_queue && !text_equal(first_queue, job->queue))
        add_line(story, job->submitted_at, FROM_SERVER, "Job passed on to queue %s", job->queue);
    add_line(story, job->submitted_at, FROM_ACCOUNTING, "queue=%s", job->queue);
}

static void tell_earlier_runs(struct story *story, struct database_rows runs)
{
    for (size_t i = 0; i < runs.count; i++) {
        const struct database_row *run = &runs.item[i];

        /* The controller's job is the last run, or one that the database has yet to hear of. */
        if (!run->started_at || !run->ended_at || run->started_at == story->job->started_at)
            continue;
        add_line(story, run->started_at, FROM_SERVER, "Job Run on %s", run->text[ROW_HOSTS]);
        add_line(story, run->ended_at, FROM_SERVER, "Job Rerun: %s", past_cause_of_rerun(run));
    }
}

static void tell_end(struct story *story, uid_t deleted_by)
{
    const struct job *job = story->job;
    const char *deleter = NULL, *cause = job_cause_of_end(job);
    struct builder result = {0};

    if (job->outcome == OUTCOME_DELETED && deleted_by != (uid_t)-1)
        deleter = job_reader_user(job->reader, deleted_by);
    if (deleter)
        add_line(story, job->ended_at, FROM_SERVER, "Job deleted at request of %s", deleter);
    else if (cause)
        add_line(story, job->ended_at, FROM_SERVER, "%s", cause);
    if (!job->started)
        return;
    add_result(&story->report, " ", &result);
    add_built(story, job->ended_at, FROM_SERVER, &result);
    add_accounting(story, job->ended_at, true);
}

static void tell_present(struct story *story)
{
    const struct job *job = story->job;
    struct builder used = {0};

    if (job->from_database) {
        add_line(story, job->reader->now, FROM_SERVER,
                 "The controller does not know the job, and the database has no end for it");
    } else if (job_is_waiting(job)) {
        add_line(story, job->reader->now, FROM_SCHEDULER, "%s", value_of(story, "comment"));
    } else {
        builder_printf(&used, "job_state=%c", job->state);
        add_result(&story->report, " ", &used);
        add_built(story, job->reader->now, FROM_SERVER, &used);
    }
}

int job_story(const struct job *job, const struct past_job *past, const struct story_line **first,
              struct errmsg *err)
{
    struct database_rows runs = past ? past_runs(past) : (struct database_rows){0};
    struct story story = {.job = job};
    struct job from_first_run = *job;

    /* The controller takes a requeued job for newly submitted. */
    if (runs.count && job->restarts) {
        from_first_run.submitted_at = runs.item[0].submitted_at;
        story.job = &from_first_run;
    }
    if (job_report(story.job, &story.report, err) < 0)
        return -1;
    tell_submission(&story);
    if (job->restarts)
        tell_earlier_runs(&story, runs);
    if (job->started) {
        add_line(&story, job->started_at, FROM_SERVER, "Job Run on %s",
                 value_of(&story, "exec_host"));
        add_accounting(&story, job->started_at, false);
    }
    if (job->state == 'C')
        tell_end(&story, runs.count ? runs.item[runs.count - 1].deleted_by : (uid_t)-1);
    else
        tell_present(&story);
    *first = story.first;
    return story.failed ? errmsg_nomem(err) : 0;
}

const char *job_letter(const struct job *job, bool begun, struct errmsg *err)
{
    const char *cause = job_cause_of_end(job), *name, *hosts, *letter;
    struct builder text = {0};
    struct report report;

    if (job_report(job, &report, err) < 0)
        return NULL;
    name = report_find(&report, "Job_Name", NULL);
    hosts = report_find(&report, "exec_host", NULL);
    builder_printf(&text, "PBS Job Id: %s\nJob Name:   %s\n", report.name, name ? name : "");
    if (hosts)
        builder_printf(&text, "Exec host:  %s\n", hosts);
    if (begun)
        builder_printf(&text, "Begun execution");
    else if (cause)
        builder_printf(&text, "Aborted by PBS Server\n%s", cause);
    else
        builder_printf(&text, "Execution terminated");
    if (!begun) {
        add_result(&report, "\n", &text);
        add_fields(&report, "Error_Path", "Error_Path", "\n", &text);
        add_fields(&report, "Output_Path", "Output_Path", "\n", &text);
    }
    builder_printf(&text, "\n");
    letter = builder_finish(&text, job->pool);
    if (!letter)
        (void)errmsg_nomem(err);
    return letter;
}
