#include "commands/jobs/control.h"

#include "lib/jobs/job_control.h"

#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: qdel [-t INDEXES] ID... | all\n"
    "\n"
    "Deletes jobs. A running one gets SIGTERM and, after Slurm's KillWait, SIGKILL.\n"
    "  all          all of your jobs; for root, everyone's\n"
    "  -t INDEXES   only these elements of an array, such as 1,4-6\n"
    "  -a, -p       accepted; qdel never waits for a job's nodes\n"
    "  -m, -W       accepted with a notice; Slurm has no message or delay for one job\n";

static int delete_all(const struct job_action *action)
{
    struct finder finder = {0};
    struct errmsg err;
    struct slurm_job job;
    int status = 0;

    if (getuid() == 0)
        finder_load(&finder, (struct job_scope){.kind = SCOPE_ALL});
    else
        finder_load(&finder, (struct job_scope){.kind = SCOPE_USER, .number = getuid()});
    for (size_t position = 0; job_table_next(&finder.table, &position, &job);) {
        if (job_action_apply(action, &status_reader, &job, &err) == 0)
            continue;
        /* It has ended by itself. */
        if (err.status == STATUS_BAD_STATE || err.status == STATUS_UNKNOWN_JOB)
            continue;
        errmsg_format_before(&err, "%s", status_job(&job).full_id);
        status = command_report(&err);
        /* The controller does not answer, and each further job would wait for it again. */
        if (status == STATUS_FAILED)
            break;
    }
    job_table_release(&finder.table);
    return status;
}

int main(int argc, char **argv)
{
    struct job_action action = job_action_delete();
    bool all;

    command_begin(argc, argv, usage);
    for (int option; (option = getopt(argc, argv, "am:pt:W:")) != -1;) {
        if (option == 't')
            control_read_indexes(&action, optarg);
        else if (option == 'm')
            command_notice("-m has no effect: Slurm keeps no message with a deleted job");
        else if (option == 'W')
            command_notice("-W has no effect: SIGKILL follows SIGTERM after Slurm's KillWait");
        else if (option == '?')
            status_usage(usage, NULL);
    }
    if (optind == argc)
        status_usage(usage, "no job is named");
    all = strcasecmp(argv[optind], "all") == 0;
    if (all && (optind + 1 < argc || action.indexes.has))
        status_usage(usage, "all takes no other jobs and no -t");
    status_connect();
    return command_end(all ? delete_all(&action)
                           : control_jobs(&action, argv + optind, (size_t)(argc - optind)));
}
