#include "commands/common/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct pool command_pool;

/* Or the next file to be opened would stand in for it. Open the wrong way round, it still fails. */
static void fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            exit(STATUS_FAILED);
}

void command_begin(int argc, char **argv, const char *usage)
{
    fill_closed_streams();
    /* A caller that ignores it would hide from us how our own children end. */
    signal(SIGCHLD, SIG_DFL);
    if (argc > 1 && strcmp(argv[1], "--help") == 0)
        fputs(usage, stdout);
    else if (argc > 1 && strcmp(argv[1], "--version") == 0)
        printf("Version: %s (%s)\n", TORQUE_VERSION, PACKAGE_STRING);
    else
        return;
    exit(command_end(0));
}

int command_end(int status)
{
    struct errmsg err;

    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    errmsg_set(&err, status ? status : STATUS_FAILED, "cannot write the output: %s",
               strerror(errno));
    return command_report(&err);
}

int command_report(const struct errmsg *err)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, err->text);
    return err->status;
}

void command_notice(const char *text)
{
    struct errmsg note;

    errmsg_format(&note, 0, "%s", text);
    command_report(&note);
}

void command_fail(const struct errmsg *err)
{
    exit(command_report(err));
}

void command_die(int status, const char *format, ...)
{
    struct errmsg err;
    char text[sizeof err.text];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    errmsg_set(&err, status, "%s", text);
    command_fail(&err);
}

void *command_need(void *pointer)
{
    if (!pointer)
        command_die(STATUS_FAILED, "out of memory");
    return pointer;
}

char *command_printf(const char *format, ...)
{
    struct builder text = {0};
    va_list args;

    va_start(args, format);
    builder_vprintf(&text, format, args);
    va_end(args);
    return command_need(builder_finish(&text, &command_pool));
}

void command_add(struct words *words, const char *word)
{
    if (words_add(words, &command_pool, word) < 0)
        command_need(NULL);
}
