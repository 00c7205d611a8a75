/* mpi-agent: the remote shell with which mpirun starts its daemon on each node.
 *
 * mpirun runs one agent for each node. A step for each would cost the controller hundreds of
 * requests, which its rate limit spreads over minutes. So the first agent starts a server, and all
 * agents of that mpirun hand it their commands. */
#include "commands/common/command.h"
#include "commands/tasks/remote_call.h"
#include "commands/tasks/server.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* Open MPI starts its command so for an account with sh or ksh. */
#define READS_PROFILE "( test ! -r ./.profile || . ./.profile;"
/* With a prefix, Open MPI sets paths in the words of the account's shell. */
#define WRITTEN_FOR_CSH "if ( $?LD_LIBRARY_PATH"

enum {
    STATUS_UNKNOWN = -1,
    /* A server that is just starting or ending takes no client for a moment. */
    MAX_TRIES = 500,
    PAUSE_MICROSECONDS = 20000,
};

static const char usage[] = "usage: mpi-agent HOST COMMAND...\n"
                            "mpirun runs this for each node. For other use, see nodespec-rsh.\n";

struct address {
    struct sockaddr_un name;
    socklen_t length;
};

/* An abstract name, which goes with its socket. Anyone may use one, so both ends check the other.
 */
static struct address address_for_mpirun(void)
{
    struct address address = {.name.sun_family = AF_UNIX};
    int length = snprintf(address.name.sun_path + 1, sizeof address.name.sun_path - 1,
                          "nodespec-%u-%.20s-%d", geteuid(), getenv(ENV_JOB), getppid());

    address.length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    return address;
}

static int new_socket(int flags)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);

    if (fd < 0)
        command_die(REMOTE_FAILED, "cannot make a socket: %s", strerror(errno));
    return fd;
}

/* mpirun waits for the end of its agents' output, and signals their process groups. */
static _Noreturn void become_server(const struct running_job *job, int listener)
{
    const struct server_rules rules = {
        .name = "rsh", .listener = listener, .client = -1, .tasks_end_with_client = true};
    int null = open("/dev/null", O_RDWR);
    struct errmsg err;

    setsid();
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(null, fd);
    server_close_others(listener);
    job_raise_file_limit();
    _exit(server_run(job, &rules, &err) < 0 ? err.status : 0);
}

/* Starts the server if there is none. Returns a socket, or -1 if this is to be tried again. */
static int connect_to_server(const struct running_job *job, const struct address *address)
{
    const struct sockaddr *name = (const struct sockaddr *)&address->name;
    int listener = new_socket(SOCK_NONBLOCK), connection = new_socket(0);
    bool is_first = bind(listener, name, address->length) == 0 && listen(listener, SOMAXCONN) == 0;
    bool connected = connect(connection, name, address->length) == 0;

    if (is_first && connected) {
        pid_t server = fork();

        if (server < 0)
            command_die(REMOTE_FAILED, "cannot start a process: %s", strerror(errno));
        if (server == 0)
            become_server(job, listener);
    }
    close(listener);
    if (connected && server_peer_is_ours(connection))
        return connection;
    close(connection);
    return -1;
}

/* Returns the exit status, or STATUS_UNKNOWN if the server went before it took the request. */
static int ask_server(int connection, const struct task_request *request)
{
    struct builder lines = {0};
    struct inbox inbox = {0};
    struct message message;
    int status = STATUS_UNKNOWN;
    bool accepted = false;

    message_add_request(&lines, 0, request);
    message_send_all(&lines, connection);
    while (status == STATUS_UNKNOWN && inbox_read(&inbox, connection)) {
        while (inbox_take(&inbox, &message)) {
            if (message.kind == MESSAGE_REFUSED)
                command_die(REMOTE_FAILED, "%s", message.data);
            if (message.kind == MESSAGE_ACCEPTED)
                accepted = true;
            remote_call_hear(&status, &message);
        }
    }
    builder_discard(&inbox.bytes);
    close(connection);
    if (status == STATUS_UNKNOWN && accepted)
        command_die(REMOTE_FAILED, "the process that started the command has gone");
    return status;
}

static int run_remotely(const struct running_job *job, const struct task_request *request)
{
    const struct address address = address_for_mpirun();

    for (int try = 0; try < MAX_TRIES; try++) {
        int connection = connect_to_server(job, &address);
        int status = connection < 0 ? STATUS_UNKNOWN : ask_server(connection, request);

        if (status != STATUS_UNKNOWN)
            return status;
        usleep(PAUSE_MICROSECONDS);
    }
    command_die(REMOTE_FAILED, "cannot use the socket @%s; run mpirun again",
                address.name.sun_path + 1);
}

/* Ranks must get mpirun's variables, so no shell may read its start-up files. */
static struct words without_start_up_files(struct remote_call *call)
{
    /* With -p, bash does not read $BASH_ENV. */
    static const char *const bash[] = {"/bin/bash", "--norc", "-p", NULL};
    const char *command = command_need(words_join(&call->words, &command_pool, " "));
    const char *rest = text_after(command, READS_PROFILE);
    const struct passwd *account;

    if (rest) {
        call->words = (struct words){0};
        command_add(&call->words, command_printf("(%s", rest));
    }
    if (!strstr(command, WRITTEN_FOR_CSH))
        return remote_call_argv(call, bash);
    account = getpwuid(getuid());
    if (account && strstr(account->pw_shell, "csh"))
        return remote_call_argv(call, (const char *[]){account->pw_shell, "-f", NULL});
    return remote_call_argv(call, (const char *[]){"csh", "-f", NULL});
}

static bool is_called_by_hydra(char *const *argv)
{
    for (; *argv; argv++) {
        if (strstr(*argv, "hydra_pmi_proxy"))
            return true;
    }
    return false;
}

/* MPICH's mpiexec would wait for ever for a proxy that never came. Once signalled it passes on no
 * more of our errors, which say why, so it first gets time to read them from its pipe. */
static void end_hydra_if_failed(int status, void *context)
{
    pid_t mpirun = *(const pid_t *)context;

    if (status != REMOTE_FAILED)
        return;
    for (int try = 0; try < MAX_TRIES && getppid() == mpirun; try++) {
        int unread = 0;

        if (ioctl(STDERR_FILENO, FIONREAD, &unread) < 0 || unread == 0)
            break;
        usleep(PAUSE_MICROSECONDS);
    }
    if (getppid() == mpirun)
        kill(mpirun, SIGTERM);
}

int main(int argc, char **argv)
{
    static pid_t mpirun;
    struct task_request request = {.flags = TASK_DETACHED};
    struct remote_call call;
    struct running_job job;

    mpirun = getppid();
    command_begin(argc, argv, usage);
    if (is_called_by_hydra(argv))
        on_exit(end_hydra_if_failed, &mpirun);
    remote_call_read(argc, argv, &job, &call);
    job_outlast_user_signals();
    request.range = call.range;
    request.argv = without_start_up_files(&call);
    return run_remotely(&job, &request);
}
