#include "commands/tasks/node_task.h"

#include "commands/common/command.h"
#include "commands/tasks/job.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_SIZE = 65536 };

void node_task_report(const struct message *message)
{
    struct builder lines = {0};

    if (message->length)
        message_add_output(&lines, message);
    else
        message_add(&lines, message);
    if (lines.failed)
        command_need(NULL);
    /* If the launcher has gone, the end of our input says so. */
    fwrite(lines.text, 1, lines.length, stdout);
    fflush(stdout);
    builder_discard(&lines);
}

/* A variable of the request is the user's own, even if it has the value that we would give. */
static void set_requested_variables(const struct words *variables)
{
    for (size_t i = 0; i < variables->count; i++) {
        char *value = command_printf("%s", variables->item[i]);
        const char *name = strsep(&value, "=");

        if (!*name || !value)
            continue;
        job_setenv(name, value);
        unsetenv(command_printf(ENV_DEFAULT "%s", name));
    }
}

static _Noreturn void become_task(const struct job_workers *workers,
                                  const struct task_request *request,
                                  const struct task_place *place, const int streams[])
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    job_restore_file_limit();
    if (request->flags & TASK_DETACHED)
        setpgid(0, 0);
    for (int fd = 0; fd < NODE_TASK_DESCRIPTORS; fd++)
        dup2(streams[fd], fd);
    set_requested_variables(&request->variables);
    job_setenv("PBS_VNODENUM", command_printf("%" PRIu64, place->slot));
    job_setenv("PBS_TASKNUM", command_printf("%" PRIu64, place->number));
    job_become(workers, &place->worker);
    execvp(request->argv.item[0], (char *const *)request->argv.item);
    fprintf(stderr, "PBS: %s: %s\n", request->argv.item[0], strerror(errno));
    _exit(TASK_NOT_STARTED);
}

static void close_stream(struct node_task *task, int stream)
{
    if (task->fds[stream] >= 0)
        close(task->fds[stream]);
    task->fds[stream] = -1;
}

/* Fills theirs with the task's ends. Returns -1 and leaves errno on failure. */
static int open_streams(struct node_task *task, int theirs[NODE_TASK_DESCRIPTORS])
{
    for (int stream = 0; stream < NODE_TASK_DESCRIPTORS; stream++) {
        int ends[2], our_end = stream == STDIN_FILENO ? 1 : 0;

        if (stream == STDIN_FILENO && !(task->flags & TASK_HAS_INPUT)) {
            theirs[stream] = open("/dev/null", O_RDONLY | O_CLOEXEC);
        } else if (pipe2(ends, O_CLOEXEC) == 0) {
            task->fds[stream] = ends[our_end];
            theirs[stream] = ends[1 - our_end];
            fcntl(ends[our_end], F_SETFL, O_NONBLOCK);
        }
        if (theirs[stream] < 0)
            return -1;
    }
    return 0;
}

static void report_end(struct node_task *task)
{
    node_task_report(&(struct message){
        .kind = MESSAGE_ENDED, .task = task->number, .number = (uint64_t)task->status});
    task->reported = true;
}

static void report_failed_start(struct node_task *task, int error)
{
    const char *text = command_printf("PBS: cannot start a process: %s\n", strerror(error));

    node_task_report(&(struct message){
        .kind = MESSAGE_ERRORS, .task = task->number, .data = text, .length = strlen(text)});
    for (int stream = 0; stream < NODE_TASK_DESCRIPTORS; stream++)
        close_stream(task, stream);
    task->status = TASK_NOT_STARTED;
    report_end(task);
}

void node_task_start(struct node_task *task, const struct job_workers *workers,
                     const struct task_request *request, const struct task_place *place)
{
    int theirs[NODE_TASK_DESCRIPTORS] = {-1, -1, -1};
    pid_t pid = -1;

    *task =
        (struct node_task){.number = place->number, .flags = request->flags, .fds = {-1, -1, -1}};
    if (open_streams(task, theirs) == 0)
        pid = fork();
    if (pid == 0)
        become_task(workers, request, place, theirs);
    if (pid < 0) {
        report_failed_start(task, errno);
    } else {
        task->pid = pid;
        /* The task does this too. Either may be first, and a signal may follow at once. */
        if (task->flags & TASK_DETACHED)
            setpgid(pid, pid);
        node_task_report(&(struct message){.kind = MESSAGE_STARTED, .task = task->number});
    }
    for (int stream = 0; stream < NODE_TASK_DESCRIPTORS; stream++) {
        if (theirs[stream] >= 0)
            close(theirs[stream]);
    }
}

void node_task_signal(const struct node_task *task, int signal)
{
    if (task->pid)
        kill(task->flags & TASK_DETACHED ? -task->pid : task->pid, signal);
}

static void feed_input(struct node_task *task)
{
    struct builder *input = &task->input;
    ssize_t written = 0;

    if (input->length)
        written = write(task->fds[STDIN_FILENO], input->text, input->length);
    if (written > 0) {
        input->length -= (size_t)written;
        memmove(input->text, input->text + written, input->length);
    }
    if (written < 0 && errno != EAGAIN && errno != EINTR) {
        task->input_ended = true; /* it has closed its end */
        input->length = 0;
    }
    if (task->input_ended && !input->length) {
        close_stream(task, STDIN_FILENO);
        builder_discard(input);
    }
}

void node_task_write(struct node_task *task, const char *data, size_t length)
{
    if (task->fds[STDIN_FILENO] < 0)
        return;
    builder_add(&task->input, data, length);
    if (task->input.failed)
        command_need(NULL);
    if (!length)
        task->input_ended = true;
    feed_input(task);
}

/* Returns how many bytes there were. */
static size_t relay_output(struct node_task *task, int stream)
{
    char buffer[READ_SIZE];
    ssize_t length = read(task->fds[stream], buffer, sizeof buffer);
    enum message_kind kind = stream == STDOUT_FILENO ? MESSAGE_OUTPUT : MESSAGE_ERRORS;

    if (length == 0)
        close_stream(task, stream);
    if (length <= 0)
        return 0;
    node_task_report(&(struct message){
        .kind = kind, .task = task->number, .data = buffer, .length = (size_t)length});
    return (size_t)length;
}

/* Only what is there already: a process that the task left behind may write for ever. */
static void drain_output(struct node_task *task, int stream)
{
    int waiting = 0;
    size_t taken = 0, more = 1;

    if (task->fds[stream] < 0)
        return;
    ioctl(task->fds[stream], FIONREAD, &waiting);
    while (more && taken < (size_t)waiting) {
        more = relay_output(task, stream);
        taken += more;
    }
}

static void report_if_ended(struct node_task *task)
{
    bool awaits_output = (task->flags & TASK_AWAITS_OUTPUT) && task->fds[STDOUT_FILENO] >= 0;

    if (task->pid || task->reported || awaits_output)
        return;
    drain_output(task, STDOUT_FILENO);
    drain_output(task, STDERR_FILENO);
    close_stream(task, STDIN_FILENO);
    builder_discard(&task->input);
    report_end(task);
}

void node_task_exited(struct node_task *task, int wait_status)
{
    task->pid = 0;
    if (WIFEXITED(wait_status))
        task->status = WEXITSTATUS(wait_status);
    else
        task->status = TASK_SIGNALLED + WTERMSIG(wait_status);
    report_if_ended(task);
}

void node_task_watch(const struct node_task *task, struct pollfd fds[NODE_TASK_DESCRIPTORS])
{
    fds[STDIN_FILENO] = (struct pollfd){.fd = -1};
    if (task->input.length)
        fds[STDIN_FILENO] = (struct pollfd){.fd = task->fds[STDIN_FILENO], .events = POLLOUT};
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        fds[stream] = (struct pollfd){.fd = task->fds[stream], .events = POLLIN};
}

void node_task_work(struct node_task *task, const struct pollfd fds[NODE_TASK_DESCRIPTORS])
{
    if (fds[STDIN_FILENO].revents)
        feed_input(task);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fds[stream].revents)
            relay_output(task, stream);
    }
    report_if_ended(task);
}

bool node_task_is_over(const struct node_task *task)
{
    return task->reported && task->fds[STDOUT_FILENO] < 0 && task->fds[STDERR_FILENO] < 0;
}
