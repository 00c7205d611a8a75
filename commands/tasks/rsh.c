/* nodespec-rsh: rsh and ssh for the nodes of the running job, through Slurm steps. */
#include "commands/common/command.h"
#include "commands/tasks/remote_call.h"

#include <errno.h>
#include <pwd.h>
#include <unistd.h>

enum { READ_SIZE = 65536 };

static const char usage[] =
    "usage: nodespec-rsh [-n] [-l USER] [USER@]HOST COMMAND...\n"
    "Runs a shell command on a node of this job, in place of rsh or ssh.\n"
    "  -n       give the command no input\n"
    "  -l USER  the job's own user\n"
    "ssh's -4, -6, -a, -A, -C, -q, -T, -x and -o OPTION are accepted, and have no effect.\n";

static const char *login_shell(void)
{
    const struct passwd *account = getpwuid(getuid());

    if (!account || !*account->pw_shell)
        return "/bin/sh";
    return command_printf("%s", account->pw_shell);
}

/* Returns whether more may come. */
static bool pass_input(struct launcher *launcher, uint64_t task)
{
    char buffer[READ_SIZE];
    ssize_t length = read(STDIN_FILENO, buffer, sizeof buffer);

    if (length < 0 && (errno == EINTR || errno == EAGAIN))
        return true;
    launcher_write(launcher, task, buffer, length > 0 ? (size_t)length : 0);
    return length > 0;
}

/* Reading a terminal from the background would stop us. */
static bool may_read_input(void)
{
    pid_t foreground = tcgetpgrp(STDIN_FILENO);

    return foreground < 0 || foreground == getpgrp();
}

static int run(struct launcher *launcher, const struct task_request *request, struct errmsg *err)
{
    bool has_input = request->flags & TASK_HAS_INPUT;
    uint64_t task;

    if (launcher_start(launcher, request, &task, err) < 0)
        return -1;
    while (launcher_running(launcher)) {
        struct pollfd input = {.fd = -1, .events = POLLIN};

        if (has_input && launcher_has_sent_all(launcher) && may_read_input())
            input.fd = STDIN_FILENO;
        if (launcher_poll(launcher, &input, 1, err) < 0)
            return -1;
        if (input.revents)
            has_input = pass_input(launcher, task);
    }
    return launcher_finish(launcher, err);
}

int main(int argc, char **argv)
{
    struct task_request request = {.flags = TASK_AWAITS_OUTPUT};
    int status = REMOTE_FAILED;
    struct launcher *launcher;
    struct remote_call call;
    struct running_job job;
    struct errmsg err;

    command_begin(argc, argv, usage);
    remote_call_read(argc, argv, &job, &call);
    job_outlast_user_signals();
    request.range = call.range;
    request.argv = remote_call_argv(&call, (const char *[]){login_shell(), NULL});
    if (!call.no_input)
        request.flags |= TASK_HAS_INPUT;
    launcher = job_launcher(&job, "rsh", (struct listener){remote_call_hear, &status});
    if (run(launcher, &request, &err) < 0)
        command_die(REMOTE_FAILED, "%s", err.text);
    launcher_destroy(launcher);
    return status;
}
