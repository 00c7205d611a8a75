#include "commands/jobs/maui/maui.h"

#include <inttypes.h>

static const char usage[] = "usage: showstart ID...\n"
                            "\n"
                            "Shows when the scheduler expects jobs to start and to end.\n";

static bool some_unknown;

static void show_time(const char *label, time_t time)
{
    printf("%-22s %11s on %s\n", label, maui_duration(time - status_reader.now), maui_date(time));
}

static void show(const struct job *job)
{
    time_t start = job->started ? job->started_at : job->expected_start;
    uint64_t procs = maui_procs(job), walltime = job_walltime(job);

    printf("job %s requires %" PRIu64 " proc%s for %s\n", maui_id(job), procs,
           procs == 1 ? "" : "s", maui_walltime(job));
    if (!start) {
        fflush(stdout);
        command_notice(command_printf("cannot determine start time for job %s: %s", maui_id(job),
                                      maui_reason(job)));
        some_unknown = true;
        return;
    }
    show_time("Earliest start in", start);
    if (job->ended_at)
        show_time("Earliest completion in", job->ended_at);
    else if (walltime)
        show_time("Earliest completion in", start + (time_t)walltime);
    printf("Best Partition: %s\n\n", maui_text(job->partition));
}

int main(int argc, char **argv)
{
    int status;

    command_begin(argc, argv, usage);
    if (argc < 2 || *argv[1] == '-')
        status_usage(usage, "give the jobs");
    status_connect();
    status = maui_show_jobs(argv + 1, (size_t)argc - 1, show);
    return command_end(some_unknown ? STATUS_FAILED : status);
}
