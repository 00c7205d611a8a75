#include "commands/tasks/task_output.h"

#include "commands/common/command.h"
#include "lib/formats/dsh.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Output with no line ends, such as binary data, is written once there is this much. */
enum { LINE_MAX_HELD = 65536 };

struct open_line {
    uint64_t task;
    enum message_kind stream;
    struct builder text;
};

static int open_job_stream(const char *variable, int own)
{
    const char *path = getenv(variable);
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;

    return fd < 0 ? own : fd;
}

struct task_output task_output_of_job(void)
{
    return (struct task_output){.output = open_job_stream(ENV_STDOUT, STDOUT_FILENO),
                                .errors = open_job_stream(ENV_STDERR, STDERR_FILENO)};
}

bool task_output_write(int fd, const char *data, size_t length)
{
    while (length) {
        ssize_t written = write(fd, data, length);

        if (written >= 0) {
            data += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            /* rsync and mpirun hand us descriptors that do not wait. */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

static void put(struct task_output *output, enum message_kind stream, const char *data,
                size_t length)
{
    int fd = stream == MESSAGE_OUTPUT ? output->output : output->errors;

    if (task_output_write(fd, data, length) || output->failed)
        return;
    command_notice(command_printf("cannot write the tasks' output: %s", strerror(errno)));
    output->failed = true;
}

static int compare_lines(const void *a, const void *b)
{
    const struct open_line *first = a, *second = b;

    if (first->task != second->task)
        return first->task < second->task ? -1 : 1;
    return (int)first->stream - (int)second->stream;
}

static struct open_line *find_line(struct task_output *output, uint64_t task,
                                   enum message_kind stream)
{
    const struct open_line key = {.task = task, .stream = stream};
    struct open_line **found = tfind(&key, &output->open_lines, compare_lines);

    return found ? *found : NULL;
}

static void hold(struct task_output *output, const struct message *message, const char *data,
                 size_t length)
{
    struct open_line *line = find_line(output, message->task, message->kind);

    if (!line) {
        line = command_need(malloc(sizeof *line));
        *line = (struct open_line){.task = message->task, .stream = message->kind};
        command_need(tsearch(line, &output->open_lines, compare_lines));
    }
    builder_add(&line->text, data, length);
    if (line->text.failed)
        command_need(NULL);
}

static void write_held(struct task_output *output, uint64_t task, enum message_kind stream)
{
    struct open_line *line = find_line(output, task, stream);

    if (!line)
        return;
    put(output, stream, line->text.text, line->text.length);
    tdelete(line, &output->open_lines, compare_lines);
    builder_discard(&line->text);
    free(line);
}

static void take_output(struct task_output *output, const struct message *message)
{
    const char *newline = memrchr(message->data, '\n', message->length);
    size_t whole = newline ? (size_t)(newline - message->data) + 1 : 0;
    const struct open_line *line;

    if (whole) {
        hold(output, message, message->data, whole);
        write_held(output, message->task, message->kind);
    }
    if (whole < message->length)
        hold(output, message, message->data + whole, message->length - whole);
    line = find_line(output, message->task, message->kind);
    if (line && line->text.length >= LINE_MAX_HELD)
        write_held(output, message->task, message->kind);
}

void task_output_take(struct task_output *output, const struct message *message)
{
    switch (message->kind) {
    case MESSAGE_OUTPUT:
    case MESSAGE_ERRORS:
        take_output(output, message);
        break;
    case MESSAGE_NOTICE:
        put(output, MESSAGE_ERRORS, message->data, message->length);
        break;
    case MESSAGE_ENDED:
    case MESSAGE_LOST:
        write_held(output, message->task, MESSAGE_OUTPUT);
        write_held(output, message->task, MESSAGE_ERRORS);
        break;
    default:
        break;
    }
}
