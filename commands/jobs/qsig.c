#include "commands/jobs/control.h"

#include "lib/jobs/job_control.h"
#include "lib/request/signals.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: qsig [-s SIGNAL] ID...\n"
    "\n"
    "Sends a signal to all the processes of running jobs.\n"
    "  -s SIGNAL   a name or number (default TERM), or for operators suspend or resume\n"
    "  -a          accepted; qsig never waits for a job's nodes\n";

static int read_signal(const char *text)
{
    struct errmsg err;
    int number;

    if (strcasecmp(text, "suspend") == 0)
        return SIGNAL_SUSPEND;
    if (strcasecmp(text, "resume") == 0)
        return SIGNAL_RESUME;
    number = signal_parse(text, &err);
    if (number < 0)
        command_fail(&err);
    return number;
}

int main(int argc, char **argv)
{
    int chosen_signal = SIGTERM;
    const struct job_action action = job_action_signal(&chosen_signal);

    command_begin(argc, argv, usage);
    for (int option; (option = getopt(argc, argv, "as:")) != -1;) {
        if (option == 's')
            chosen_signal = read_signal(optarg);
        else if (option == '?')
            status_usage(usage, NULL);
    }
    if (optind == argc)
        status_usage(usage, "no job is named");
    status_connect();
    return command_end(control_jobs(&action, argv + optind, (size_t)(argc - optind)));
}
