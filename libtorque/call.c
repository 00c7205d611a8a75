#include "libtorque/call.h"

#include "lib/util/errmsg.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int call_above_streams(int fd)
{
    int high;

    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    high = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(fd);
    return high;
}

/* Unlike a pipe, a file in memory cannot be held open by a child of another thread. */
static int open_capture(void)
{
    return call_above_streams(memfd_create("libtorque", MFD_CLOEXEC));
}

int call_spawn(const char *const *arguments, const int streams[3])
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    pid_t child = 0;

    if (error)
        return error;
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO && !error; fd++) {
        if (streams[fd] >= 0)
            error = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    }
    if (!error)
        error =
            posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return error;
}

static char *read_capture(int capture)
{
    struct stat file;
    char *text = fstat(capture, &file) == 0 ? calloc(1, (size_t)file.st_size + 1) : NULL;

    if (text && pread(capture, text, (size_t)file.st_size, 0) != file.st_size) {
        free(text);
        return NULL;
    }
    return text;
}

static void collect(int output, int errors, struct call *call)
{
    char *text = read_capture(output), *end = text ? strstr(text, CALL_END) : NULL;

    if (end && strchr(end, '\n')) {
        call->status = (int)strtol(end + strlen(CALL_END), NULL, 10);
        *end = '\0';
    }
    if (call->status == 0) {
        call->output = text;
        return;
    }
    free(text);
    if (pread(errors, call->message, sizeof call->message - 1, 0) > 0)
        call->message[strcspn(call->message, "\n")] = '\0';
}

void call_run(const char *const *arguments, struct call *call)
{
    int output = open_capture(), errors = open_capture();
    int error = errno;

    if (output >= 0 && errors >= 0)
        error = call_spawn(arguments, (const int[]){-1, output, errors});
    *call = (struct call){.status = STATUS_FAILED};
    if (error)
        snprintf(call->message, sizeof call->message, "cannot run %.150s: %s", arguments[0],
                 strerror(error));
    else
        collect(output, errors, call);
    if (output >= 0)
        close(output);
    if (errors >= 0)
        close(errors);
}
