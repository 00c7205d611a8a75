#include "commands/jobs/control.h"
#include "lib/jobs/job_alter.h"

static const char usage[] = "usage: qmove QUEUE ID...\n"
                            "\n"
                            "Moves jobs that have not started to another queue, if that queue "
                            "would take them as they are.\n";

int main(int argc, char **argv)
{
    struct job_action action;
    const char *queue;

    command_begin(argc, argv, usage);
    if (argc < 3 || *argv[1] == '-')
        status_usage(usage, "give a queue, then the jobs");
    queue = status_queue_name(argv[1]);
    /* A server alone stands for its default queue. */
    action = job_action_move(queue ? queue : "");
    status_connect();
    return command_end(control_jobs(&action, argv + 2, (size_t)(argc - 2)));
}
