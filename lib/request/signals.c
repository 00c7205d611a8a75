#include "lib/request/signals.h"

#include "lib/request/units.h"
#include "lib/util/text.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int number;
} signals[] = {
    {"NULL", 0},       {"HUP", SIGHUP},   {"INT", SIGINT},       {"QUIT", SIGQUIT},
    {"ILL", SIGILL},   {"TRAP", SIGTRAP}, {"ABRT", SIGABRT},     {"BUS", SIGBUS},
    {"FPE", SIGFPE},   {"KILL", SIGKILL}, {"USR1", SIGUSR1},     {"SEGV", SIGSEGV},
    {"USR2", SIGUSR2}, {"PIPE", SIGPIPE}, {"ALRM", SIGALRM},     {"TERM", SIGTERM},
    {"CHLD", SIGCHLD}, {"CONT", SIGCONT}, {"STOP", SIGSTOP},     {"TSTP", SIGTSTP},
    {"TTIN", SIGTTIN}, {"TTOU", SIGTTOU}, {"URG", SIGURG},       {"XCPU", SIGXCPU},
    {"XFSZ", SIGXFSZ}, {"PROF", SIGPROF}, {"VTALRM", SIGVTALRM}, {"WINCH", SIGWINCH},
    {"IO", SIGIO},     {"PWR", SIGPWR},   {"SYS", SIGSYS},
};

int signal_parse(const char *text, struct errmsg *err)
{
    const char *name = strncasecmp(text, "SIG", strlen("SIG")) == 0 ? text + strlen("SIG") : text;
    struct nearest nearest = {.word = name};
    uint64_t number;

    if (text_number(text, &number) && number < NSIG)
        return (int)number;
    for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
        if (strcasecmp(name, signals[i].name) == 0)
            return signals[i].number;
        nearest_offer(&nearest, signals[i].name);
    }
    return errmsg_set(err, STATUS_UNKNOWN_SIGNAL, "'%.80s' is not a signal%s; kill -l lists them",
                      text, nearest.hint);
}

int warning_parse(const char *text, int *signal, uint64_t *seconds, struct errmsg *err)
{
    const char *at = strchr(text, '@');
    char name[80];

    if (!at)
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "'%.80s' does not say when to send it; write it like SIGUSR1@60", text);
    snprintf(name, sizeof name, "%.*s", (int)(at - text), text);
    *signal = signal_parse(name, err);
    if (*signal < 0)
        return -1;
    if (*signal == 0)
        return errmsg_set(err, STATUS_BAD_VALUE, "a job cannot notice signal 0; name another");
    return duration_parse(at + 1, seconds, err);
}
