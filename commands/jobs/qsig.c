#include "commands/jobs/control.h"

#include "lib/jobs/job_control.h"
#include "lib/util/text.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: qsig [-s SIGNAL] ID...\n"
    "\n"
    "Sends a signal to all the processes of running jobs.\n"
    "  -s SIGNAL   a name or number (default TERM), or for operators suspend or resume\n"
    "  -a          accepted; qsig never waits for a job's nodes\n";

static const struct {
    const char *name;
    int number;
} signals[] = {
    {"NULL", 0},
    {"HUP", SIGHUP},
    {"INT", SIGINT},
    {"QUIT", SIGQUIT},
    {"ILL", SIGILL},
    {"TRAP", SIGTRAP},
    {"ABRT", SIGABRT},
    {"BUS", SIGBUS},
    {"FPE", SIGFPE},
    {"KILL", SIGKILL},
    {"USR1", SIGUSR1},
    {"SEGV", SIGSEGV},
    {"USR2", SIGUSR2},
    {"PIPE", SIGPIPE},
    {"ALRM", SIGALRM},
    {"TERM", SIGTERM},
    {"CHLD", SIGCHLD},
    {"CONT", SIGCONT},
    {"STOP", SIGSTOP},
    {"TSTP", SIGTSTP},
    {"TTIN", SIGTTIN},
    {"TTOU", SIGTTOU},
    {"URG", SIGURG},
    {"XCPU", SIGXCPU},
    {"XFSZ", SIGXFSZ},
    {"PROF", SIGPROF},
    {"VTALRM", SIGVTALRM},
    {"WINCH", SIGWINCH},
    {"IO", SIGIO},
    {"PWR", SIGPWR},
    {"SYS", SIGSYS},
    {"suspend", SIGNAL_SUSPEND},
    {"resume", SIGNAL_RESUME},
};

static int read_signal(const char *text)
{
    const char *name = strncasecmp(text, "SIG", 3) == 0 ? text + 3 : text;
    struct nearest nearest = {.word = name};
    uint64_t number;

    if (text_number(text, &number) && number < NSIG)
        return (int)number;
    for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
        if (strcasecmp(name, signals[i].name) == 0)
            return signals[i].number;
        nearest_offer(&nearest, signals[i].name);
    }
    command_die(STATUS_UNKNOWN_SIGNAL, "'%.80s' is not a signal%s; kill -l lists them", text,
                nearest.hint);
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
