/* task-server: the launcher behind one program's TM calls. Its standard input is a socket to them.
 */
#include "commands/common/command.h"
#include "commands/tasks/server.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char usage[] = "usage: task-server\n"
                            "\n"
                            "Starts the tasks of libtorque's TM calls. It is not for other use.\n";

static void greet(const struct layout *layout, int client)
{
    struct builder node_file = {0}, lines = {0};

    for (size_t node = 0; node < layout->count; node++) {
        for (uint32_t rank = 0; rank < layout->nodes[node].ranks; rank++)
            builder_printf(&node_file, "%s\n", layout->nodes[node].host);
    }
    if (node_file.failed)
        command_need(NULL);
    message_add(&lines, &(struct message){.kind = MESSAGE_HELLO,
                                          .data = node_file.text,
                                          .length = node_file.length});
    builder_discard(&node_file);
    if (!message_send_all(&lines, client))
        command_die(STATUS_USAGE, "only libtorque may run this");
}

/* The tasks outlive the program, which may also wait for any child, block signals, or have its
 * output read to the end. So we are no child of its, and keep of its streams only those in use. */
static void leave_program(const struct task_output *output, int client)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    pid_t server = fork();
    sigset_t none;

    if (server < 0)
        command_die(STATUS_FAILED, "cannot start a process: %s", strerror(errno));
    if (server > 0)
        _exit(0);
    setsid();
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fd != output->output && fd != output->errors && fd != client)
            dup2(null, fd);
    }
    close(null);
}

int main(int argc, char **argv)
{
    struct server_rules rules = {.name = "tm", .listener = -1};
    struct task_output output;
    struct running_job job;
    struct errmsg err;

    command_begin(argc, argv, usage);
    server_close_others(-1);
    if (job_read(&job, &err) < 0)
        command_fail(&err);
    rules.client = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    output = task_output_of_job();
    rules.output = &output;
    leave_program(&output, rules.client);
    greet(&job.layout, rules.client);
    job_keep_first_variables();
    job_outlast_user_signals();
    job_raise_file_limit();
    if (server_run(&job, &rules, &err) < 0)
        command_fail(&err);
    return 0;
}
