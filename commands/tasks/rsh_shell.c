/* rsh-shell: the far end of nodespec-rsh. For unbuffered output Slurm gives its task a terminal,
 * which would make programs print colours and columns; so the command writes to a pipe instead. */
#include "commands/common/command.h"
#include "commands/tasks/job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] = "usage: rsh-shell SHELL COMMAND\nnodespec-rsh runs this on a node.\n";

static void relay(int from)
{
    char buffer[BUFSIZ];
    ssize_t length;

    while ((length = read(from, buffer, sizeof buffer)) > 0) {
        if (fwrite(buffer, 1, (size_t)length, stdout) != (size_t)length || fflush(stdout) != 0)
            break;
    }
    close(from);
}

int main(int argc, char **argv)
{
    int output[2], status;
    pid_t shell;

    command_begin(argc, argv, usage);
    if (argc != 3)
        command_die(STATUS_USAGE, "give a shell and a command");
    job_outlast_signals();
    if (pipe2(output, O_CLOEXEC) < 0 || (shell = fork()) < 0)
        command_die(STATUS_FAILED, "cannot start a process: %s", strerror(errno));
    if (shell == 0) {
        dup2(output[1], STDOUT_FILENO);
        execl(argv[1], argv[1], "-c", argv[2], (char *)NULL);
        command_die(STATUS_FAILED, "cannot run %s: %s", argv[1], strerror(errno));
    }
    close(output[1]);
    relay(output[0]);
    if (waitpid(shell, &status, 0) < 0)
        command_die(STATUS_FAILED, "cannot wait for the command: %s", strerror(errno));
    return command_end(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}
