#include "commands/jobs/control.h"

#include "lib/jobs/job_control.h"

#include <unistd.h>

static const char usage[] =
    "usage: qrerun [-f] ID...\n"
    "\n"
    "Stops jobs and queues them to run again from the start. For operators.\n"
    "  -f   accepted; Slurm requeues a job even if its nodes do not answer\n";

int main(int argc, char **argv)
{
    const struct job_action action = job_action_rerun();

    command_begin(argc, argv, usage);
    for (int option; (option = getopt(argc, argv, "f")) != -1;) {
        if (option == '?')
            status_usage(usage, NULL);
    }
    if (optind == argc)
        status_usage(usage, "no job is named");
    status_connect();
    return command_end(control_jobs(&action, argv + optind, (size_t)(argc - optind)));
}
