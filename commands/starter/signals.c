#include "commands/starter/signals.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Slurm signals a job's processes one by one, so the witness may get its signal a little later. */
enum { WITNESS_WAIT_NANOSECONDS = 200 * 1000 * 1000 };

void signals_block(void)
{
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
}

void signals_unblock(void)
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static struct timespec timespec_of(double seconds)
{
    time_t whole = (time_t)seconds;

    return (struct timespec){.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)};
}

int signals_wait(double seconds, siginfo_t *info)
{
    struct timespec limit = timespec_of(seconds);
    sigset_t all;
    int number;

    sigfillset(&all);
    number = sigtimedwait(&all, info, &limit);
    return number > 0 ? number : 0;
}

int signals_wait_or_change(double seconds, int file, siginfo_t *info)
{
    struct timespec limit = timespec_of(seconds);
    sigset_t all;
    int signals;

    sigfillset(&all);
    signals = file < 0 ? -1 : signalfd(-1, &all, SFD_CLOEXEC);
    if (signals < 0)
        return signals_wait(seconds, info);
    ppoll((struct pollfd[]){{.fd = signals, .events = POLLIN}, {.fd = file, .events = POLLPRI}}, 2,
          &limit, NULL);
    close(signals);
    return signals_wait(0, info);
}

bool signal_is_pending(int number)
{
    sigset_t pending;

    sigpending(&pending);
    return sigismember(&pending, number) == 1;
}

/* Its signals are blocked, as the starter's are, so they stay pending until it is asked. */
static _Noreturn void be_witness(int socket)
{
    int number;

    while (read(socket, &number, sizeof number) == sizeof number) {
        struct timespec limit = {.tv_nsec = WITNESS_WAIT_NANOSECONDS};
        sigset_t only;
        bool got;

        sigemptyset(&only);
        sigaddset(&only, number);
        got = sigtimedwait(&only, NULL, &limit) == number;
        if (write(socket, &got, sizeof got) < 0)
            break;
    }
    _exit(0);
}

struct witness witness_start(void)
{
    struct witness witness = {.pid = -1, .socket = -1};
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return witness;
    witness.pid = fork();
    if (witness.pid == 0) {
        close(ends[0]);
        be_witness(ends[1]);
    }
    close(ends[1]);
    witness.socket = ends[0];
    return witness;
}

/* Without a witness, a signal that arrives twice is better than one that never does. */
bool witness_got(const struct witness *witness, int number)
{
    bool got = false;

    if (send(witness->socket, &number, sizeof number, MSG_NOSIGNAL) < 0)
        return false;
    return read(witness->socket, &got, sizeof got) == sizeof got && got;
}

void witness_end(const struct witness *witness)
{
    close(witness->socket);
    if (witness->pid > 0)
        waitpid(witness->pid, NULL, 0);
}
