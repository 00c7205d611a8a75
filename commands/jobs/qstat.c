#include "commands/jobs/job_rows.h"
#include "commands/jobs/listing.h"
#include "commands/jobs/output.h"
#include "commands/jobs/queues.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: qstat [-a | -i | -r] [-n] [-s] [-1] [-c] [-l] [-t] [-u USERS] [ID | QUEUE]...\n"
    "       qstat -f [-1] [-F json] | -x [-c] [-t] [-u USERS] [ID | QUEUE]...\n"
    "       qstat -q [QUEUE...] | -Q [-f | -x] [QUEUE...] | -B [-f | -x]\n"
    "\n"
    "Shows jobs, queues or the server.\n"
    "  -a         the wide table, with what each job asked for\n"
    "  -i, -r     the wide table of waiting jobs, or of running ones\n"
    "  -n, -s     add each job's nodes, or its comment, which says why it waits\n"
    "  -u USERS   the wide table of these users' jobs; separate them with commas\n"
    "  -f, -x     every attribute, as text or as XML\n"
    "  -1         do not break long lines; for -f, -n and -s\n"
    "  -c         leave out completed jobs\n"
    "  -l         do not shorten names\n"
    "  -t, -e     list the elements of arrays\n"
    "  -q, -Q     queues, with their limits or their counts of jobs\n"
    "  -B         the server\n"
    "\n"
    "With -F or -w, or in the dialect pbspro, it answers as PBS Pro does:\n"
    "  -F json    every attribute, as JSON\n"
    "  -w         wider columns, and no broken lines\n"
    "  -x, -H     finished jobs too, or only those; their state is F\n"
    "  -J         only arrays\n"
    "  -T         the wide table, with when waiting jobs should start\n"
    "  -E         accepted\n";

#define WIDE_TABLE "ainrsuHT"
#define FOR_JOBS WIDE_TABLE "celtJ"

struct options {
    bool given[UCHAR_MAX + 1];
    struct filter filter;
    const struct dialect *dialect;
    bool site_has_history; /* and not just this command, by its -F or -w */
    char *const *operands;
    size_t count;
};

static int count_given(const struct options *options, const char *letters)
{
    int count = 0;

    for (; *letters; letters++) {
        if (options->given[(unsigned char)*letters])
            count++;
    }
    return count;
}

static bool has_any(const struct options *options, const char *letters)
{
    return count_given(options, letters) > 0;
}

static void check_combination(const struct options *options)
{
    int subjects = count_given(options, "qQB");

    if (has_any(options, FOR_JOBS))
        subjects++;
    if (subjects > 1 || count_given(options, "irH") > 1)
        status_usage(usage, "conflicting options");
    if (has_any(options, "q") && has_any(options, "fxF"))
        status_usage(usage, "conflicting options");
    if (has_any(options, "1") && !has_any(options, "fnsx"))
        status_usage(usage, "-1 goes with -f, -n or -s");
}

static void read_options(int argc, char **argv, struct options *options)
{
    int option;

    while ((option = getopt(argc, argv, "1aBcEeF:fHiJlnqQrsTtu:wx")) != -1) {
        if (option == '?')
            status_usage(usage, NULL);
        if (option == 'u')
            status_filter(&options->filter, "User_List", NULL, IS_EQ, optarg);
        if (option == 'F')
            output_check_json(optarg);
        options->given[option] = true;
    }
    check_combination(options);
    if (has_any(options, "i"))
        status_filter(&options->filter, "job_state", NULL, IS_EQ, "QHW");
    if (has_any(options, "r"))
        status_filter(&options->filter, "job_state", NULL, IS_EQ, "RSE");
    if (has_any(options, "H"))
        status_filter(&options->filter, "job_state", NULL, IS_EQ, "C");
    if (has_any(options, "c"))
        status_filter(&options->filter, "job_state", NULL, IS_NE, "C");
    options->operands = argv + optind;
    options->count = (size_t)(argc - optind);
}

/* Torque has neither -F nor -w, so whoever gives one expects PBS Pro's answer. */
static void choose_dialect(struct options *options)
{
    options->site_has_history = status_dialect()->has_history;
    options->dialect = has_any(options, "Fw") ? &dialect_pbspro : status_dialect();
    status_check_options(options->given, options->dialect->qstat_options,
                         dialect_pbspro.qstat_options);
}

static enum output_format format_of(const struct options *options)
{
    if (has_any(options, "F"))
        return OUTPUT_JSON;
    if (has_any(options, "x") && !options->dialect->has_history)
        return OUTPUT_XML;
    return has_any(options, "1w") ? OUTPUT_LINES : OUTPUT_WRAPPED;
}

static bool shows_every_attribute(const struct options *options)
{
    return has_any(options, "fF") || format_of(options) == OUTPUT_XML;
}

static enum finished_jobs finished_jobs_of(const struct options *options)
{
    if (!options->dialect->has_history)
        return FINISHED_SHOWN;
    if (has_any(options, "xH"))
        return FINISHED_HISTORY;
    return options->site_has_history ? FINISHED_REFUSED : FINISHED_IF_NAMED;
}

static int show_jobs(const struct options *options)
{
    bool full = shows_every_attribute(options);
    struct listing listing = {
        .filter = options->filter,
        .elements = has_any(options, "et"),
        .with_arrays = options->dialect->has_history && !has_any(options, "J"),
        .only_arrays = has_any(options, "J"),
        .hosts = full || has_any(options, "n"),
        .details = full,
        .finished = finished_jobs_of(options),
        .show = job_row_brief,
    };

    job_rows_begin((struct row_style){
        .dialect = options->dialect,
        .wide = has_any(options, "w"),
        .long_names = has_any(options, "l"),
        .hosts = has_any(options, "n"),
        .comments = has_any(options, "s"),
        .one_line = has_any(options, "1"),
        .expected_starts = has_any(options, "T"),
    });
    if (full)
        listing.show = output_job;
    else if (has_any(options, WIDE_TABLE))
        listing.show = job_row_wide;
    output_begin(format_of(options), OUTPUT_JOBS);
    return listing_run(&listing, options->operands, options->count);
}

static int show_queues(const struct options *options)
{
    int status;

    output_begin(format_of(options), OUTPUT_QUEUES);
    if (shows_every_attribute(options))
        return queues_show(options->operands, options->count, queue_output);
    if (has_any(options, "Q"))
        return queues_show(options->operands, options->count, queue_row_counts);
    status = queues_show(options->operands, options->count, queue_row_limits);
    queue_row_totals();
    return status;
}

static int show_server(const struct options *options)
{
    struct queue_summary summary = server_summary();

    output_begin(format_of(options), OUTPUT_SERVER);
    if (shows_every_attribute(options))
        server_output(&summary);
    else
        server_row(&summary);
    return 0;
}

int main(int argc, char **argv)
{
    static struct options options;
    int status;

    status_begin(argc, argv, usage);
    read_options(argc, argv, &options);
    status_connect();
    choose_dialect(&options);
    output_use_dialect(options.dialect);
    if (has_any(&options, "B"))
        status = show_server(&options);
    else if (has_any(&options, "qQ"))
        status = show_queues(&options);
    else
        status = show_jobs(&options);
    return command_end(output_end(status));
}
