#include "commands/jobs/status.h"
#include "lib/jobs/job_details.h"
#include "lib/jobs/job_story.h"
#include "lib/util/text.h"

#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: tracejob [-a] [-l] [-s] [-q] [-n DAYS] ID...\n"
    "\n"
    "Tells what happened to jobs, also to those that qstat has forgotten.\n"
    "  -a       leave out the accounting records, marked A\n"
    "  -l       leave out why a job waits, marked L\n"
    "  -s       leave out the server's lines, marked S\n"
    "  -q       say nothing of a job that is not found\n"
    "  -n DAYS  accepted; the whole database is searched\n"
    "  -m, -v, -z, -c COUNT, -f TYPE, -p PATH, -w WIDTH\n"
    "           accepted; they choose among log files and their lines, and none is read\n";

struct trace {
    bool hides_accounting, hides_scheduler, hides_server, quiet;
    struct finder finder;
};

static bool is_hidden(const struct trace *trace, enum story_source source)
{
    if (source == FROM_ACCOUNTING)
        return trace->hides_accounting;
    return source == FROM_SCHEDULER ? trace->hides_scheduler : trace->hides_server;
}

static void print_story(const struct trace *trace, struct job_details *details, struct job job,
                        const struct past_job *past)
{
    const struct story_line *line;
    struct errmsg err;

    job_details_add(details, &job);
    if (job_story(&job, past, &line, &err) < 0)
        command_fail(&err);
    printf("\nJob: %s\n\n", job.full_id);
    for (; line; line = line->next) {
        char date[32] = "";
        struct tm tm;

        if (localtime_r(&line->when, &tm))
            strftime(date, sizeof date, "%m/%d/%Y %T", &tm);
        if (!is_hidden(trace, line->source))
            printf("%s  %c    %s\n", date, line->source, line->text);
    }
}

static void trace_known(const struct trace *trace, struct job_details *details,
                        const struct slurm_job *source)
{
    struct past_job past;
    bool has_past = job_details_peek(details, source->id, &past);

    print_story(trace, details, status_job(source), has_past ? &past : NULL);
}

/* The controller forgets an array's elements one by one, so the first come from the database. */
static void trace_array(const struct trace *trace, struct job_details *details, struct jobid id)
{
    struct slurm_job array, element;
    struct past_job past_array, past;
    struct past_walk past_walk = {0};
    struct job_walk walk = {0};

    if (job_details_peek(details, id, &past_array)) {
        while (past_next_element(&past_array, &past_walk, &past)) {
            if (!job_table_find(&trace->finder.table, past.id, &element))
                print_story(trace, details, status_past_job(&past), &past);
        }
    }
    if (!job_table_find(&trace->finder.table, id, &array))
        return;
    while (job_next_batch(&array, &walk, &element))
        trace_known(trace, details, &element);
}

static int explain_unknown(const char *text, struct errmsg *err)
{
    if (database_exists())
        return errmsg_set(err, STATUS_UNKNOWN_JOB, "Unknown Job Id %.80s", text);
    return errmsg_set(err, STATUS_UNKNOWN_JOB,
                      "Unknown Job Id %.80s: without slurmdbd, a job is kept for only %u seconds "
                      "after its end",
                      text, slurm_conf.min_job_age);
}

static int trace_job(struct trace *trace, const char *text, struct errmsg *err)
{
    struct jobid id;
    struct job_details details = {.pool = &command_pool, .ids = &id, .count = 1};
    struct slurm_job source;
    struct past_job past;

    if (jobid_parse(text, &id, err) < 0)
        return -1;
    if (finder_find(&trace->finder, id, &source)) {
        if (source.id.form == JOBID_ARRAY)
            trace_array(trace, &details, source.id);
        else
            trace_known(trace, &details, &source);
        return 0;
    }
    if (job_details_find(&details, id, &past, err) < 0)
        return err->status == STATUS_UNKNOWN_JOB ? explain_unknown(text, err) : -1;
    if (past.id.form == JOBID_ARRAY)
        trace_array(trace, &details, past.id);
    else
        print_story(trace, &details, status_past_job(&past), &past);
    return 0;
}

static void read_options(int argc, char **argv, struct trace *trace)
{
    int option;

    while ((option = getopt(argc, argv, "ac:f:lmn:p:qsvw:z")) != -1) {
        if (option == 'a')
            trace->hides_accounting = true;
        else if (option == 'l')
            trace->hides_scheduler = true;
        else if (option == 's')
            trace->hides_server = true;
        else if (option == 'q')
            trace->quiet = true;
        else if (option == 'n' && !text_only(optarg, TEXT_DIGITS))
            command_die(STATUS_USAGE, "-n: '%.80s' is not a number of days", optarg);
        else if (option == '?')
            status_usage(usage, NULL);
    }
    if (optind == argc)
        status_usage(usage, "no job is named");
}

int main(int argc, char **argv)
{
    struct trace trace = {.finder.hosts = true};
    struct errmsg err;
    int status = 0;

    command_begin(argc, argv, usage);
    read_options(argc, argv, &trace);
    status_connect();
    for (int i = optind; i < argc; i++) {
        if (trace_job(&trace, argv[i], &err) == 0)
            continue;
        status = err.status;
        if (!trace.quiet || err.status != STATUS_UNKNOWN_JOB)
            command_report(&err);
    }
    job_table_release(&trace.finder.table);
    return command_end(status);
}
