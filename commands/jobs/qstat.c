#include "commands/jobs/job_rows.h"
#include "commands/jobs/listing.h"
#include "commands/jobs/output.h"
#include "commands/jobs/queues.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: qstat [-a | -i | -r] [-n] [-s] [-1] [-c] [-l] [-t] [-u USERS] [ID | QUEUE]...\n"
    "       qstat -f [-1] | -x [-c] [-t] [-u USERS] [ID | QUEUE]...\n"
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
    "  -B         the server\n";

#define WIDE "ainrsu"
#define FOR_JOBS WIDE "celt"

static bool given[UCHAR_MAX + 1];

static int count_given(const char *letters)
{
    int count = 0;

    for (; *letters; letters++)
        count += given[(unsigned char)*letters];
    return count;
}

static void read_options(int argc, char **argv, struct filter *filter)
{
    for (int option; (option = getopt(argc, argv, "1aBcefilnqQrstu:x")) != -1;) {
        if (option == '?')
            status_usage(usage, NULL);
        if (option == 'u')
            status_filter(filter, "User_List", NULL, IS_EQ, optarg);
        given[option] = true;
    }
    if (count_given("qQB") + (count_given(FOR_JOBS) > 0) > 1 || count_given("ir") > 1 ||
        (given['q'] && count_given("fx")))
        status_usage(usage, "conflicting options");
    if (given['1'] && !count_given("fnsx"))
        status_usage(usage, "-1 goes with -f, -n or -s");
    if (count_given("ir"))
        status_filter(filter, "job_state", NULL, IS_EQ, given['i'] ? "QHW" : "RSE");
    if (given['c'])
        status_filter(filter, "job_state", NULL, IS_NE, "C");
}

static enum output_format format(void)
{
    if (given['x'])
        return OUTPUT_XML;
    return given['1'] ? OUTPUT_LINES : OUTPUT_WRAPPED;
}

static int show_jobs(struct filter filter, char *const *operands, size_t count)
{
    struct listing listing = {.filter = filter,
                              .elements = count_given("et"),
                              .hosts = count_given("fnx"),
                              .details = count_given("fx"),
                              .show = job_row_brief};

    row_style = (struct row_style){given['l'], given['n'], given['s'], given['1']};
    if (count_given("fx"))
        listing.show = output_job;
    else if (count_given(WIDE))
        listing.show = job_row_wide;
    output_begin(format(), OUTPUT_JOBS);
    return listing_run(&listing, operands, count);
}

static int show_queues(char *const *names, size_t count)
{
    int status;

    output_begin(format(), OUTPUT_QUEUES);
    if (given['Q'])
        return queues_show(names, count, count_given("fx") ? queue_output : queue_row_counts);
    status = queues_show(names, count, queue_row_limits);
    queue_row_totals();
    return status;
}

static int show_server(void)
{
    struct queue_summary summary = server_summary();

    output_begin(format(), OUTPUT_SERVER);
    (count_given("fx") ? server_output : server_row)(&summary);
    return 0;
}

int main(int argc, char **argv)
{
    struct filter filter = {0};
    size_t count;
    int status;

    command_begin(argc, argv, usage);
    read_options(argc, argv, &filter);
    status_connect();
    count = (size_t)(argc - optind);
    if (given['B'])
        status = show_server();
    else if (count_given("qQ"))
        status = show_queues(argv + optind, count);
    else
        status = show_jobs(filter, argv + optind, count);
    return command_end(output_end(status));
}
