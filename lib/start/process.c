#include "lib/start/process.h"

#include "lib/formats/ending.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static bool become_user(const struct process *process)
{
    return initgroups(process->user, process->gid) == 0 && setgid(process->gid) == 0 &&
           setuid(process->uid) == 0;
}

/* Returns only if it fails. */
static void become_process(const struct process *process)
{
    int input = process->input ? process->input : open("/dev/null", O_RDONLY | O_CLOEXEC);
    const char *const *environment = process->environment;
    sigset_t none;

    setsid();
    dup2(input, STDIN_FILENO);
    if (process->output)
        dup2(process->output, STDOUT_FILENO);
    if (process->errors)
        dup2(process->errors, STDERR_FILENO);
    if (process->user && !become_user(process))
        return;
    /* As in Torque, a missing home folder stops no script. */
    if (process->folder && chdir(process->folder) < 0 && chdir("/") < 0)
        return;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (!environment)
        environment = (const char *const *)environ;
    execvpe(process->argv[0], (char *const *)process->argv, (char *const *)environment);
}

pid_t process_start(const struct process *process, struct errmsg *err)
{
    pid_t pid = fork();

    if (pid < 0)
        return errmsg_set(err, STATUS_FAILED, "cannot start %.200s: %s", process->argv[0],
                          strerror(errno));
    if (pid == 0) {
        become_process(process);
        _exit(PROCESS_NOT_RUN);
    }
    return pid;
}

static int64_t now_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

/* Returns whether it ended in time. */
static bool wait_until(pid_t pid, int64_t deadline, int *status)
{
    sigset_t child, before;
    pid_t ended;

    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, &before);
    ended = waitpid(pid, status, WNOHANG);
    while (ended == 0 && now_seconds() <= deadline) {
        sigtimedwait(&child, NULL, &(struct timespec){.tv_sec = 1});
        ended = waitpid(pid, status, WNOHANG);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ended == pid;
}

int process_wait(const struct process *process, pid_t pid, struct errmsg *err)
{
    /* A process that hangs on a file system cannot even be killed. */
    enum { SECONDS_TO_DIE = 5 };
    int64_t deadline = process->seconds ? now_seconds() + process->seconds : INT64_MAX;
    int status;

    if (wait_until(pid, deadline, &status))
        return WIFSIGNALED(status) ? ENDING_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    kill(-pid, SIGKILL);
    wait_until(pid, now_seconds() + SECONDS_TO_DIE, &status);
    return errmsg_set(err, STATUS_FAILED, "%.200s did not end within %" PRId64 " seconds",
                      process->argv[0], process->seconds);
}

int process_run(const struct process *process, struct errmsg *err)
{
    pid_t pid = process_start(process, err);

    return pid < 0 ? -1 : process_wait(process, pid, err);
}

void process_end_with(int status)
{
    int number = ending_signal(status);
    sigset_t only;

    if (!number)
        _exit(status);
    /* Our core would replace the script's. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    kill(getpid(), number);
    _exit(ENDING_NO_SCRIPT);
}
