#include "lib/jobs/bounded.h"

#include "lib/util/builder.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child times itself, so it also ends if its parent is killed. An alarm outlasts exec(). */
static void set_alarm(int seconds)
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    alarm((unsigned)seconds);
}

static _Noreturn void be_child(bounded_work *work, const void *question, int seconds, int output)
{
    int nowhere = open("/dev/null", O_RDWR);
    FILE *answer = fdopen(output, "w");

    set_alarm(seconds);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (dup2(nowhere, fd) < 0)
            _exit(EXIT_FAILURE);
    }
    if (!answer || !work(question, answer) || ferror(answer) || fclose(answer) != 0)
        _exit(EXIT_FAILURE);
    _exit(EXIT_SUCCESS);
}

static void read_all(int input, struct builder *bytes)
{
    char block[BUFSIZ];

    for (;;) {
        ssize_t length = read(input, block, sizeof block);

        if (length > 0)
            builder_add(bytes, block, (size_t)length);
        else if (length == 0 || errno != EINTR)
            return;
    }
}

static int await_child(pid_t child, int seconds, struct errmsg *err)
{
    int status;

    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            return errmsg_set(err, STATUS_FAILED, "%s", strerror(errno));
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return errmsg_set(err, STATUS_FAILED, "no answer in %d seconds", seconds);
    return status == 0 ? 0 : errmsg_set(err, STATUS_FAILED, "the request failed");
}

int bounded_ask(struct pool *pool, bounded_work *work, const void *question, int seconds,
                struct bounded_answer *answer, struct errmsg *err)
{
    struct builder bytes = {0};
    int ends[2];
    pid_t child;

    if (pipe2(ends, O_CLOEXEC) < 0)
        return errmsg_set(err, STATUS_FAILED, "%s", strerror(errno));
    child = fork();
    if (child == 0) {
        close(ends[0]);
        be_child(work, question, seconds, ends[1]);
    }
    if (child < 0)
        errmsg_format(err, STATUS_FAILED, "%s", strerror(errno));
    close(ends[1]);
    read_all(ends[0], &bytes);
    close(ends[0]);
    answer->length = bytes.length;
    answer->bytes = builder_finish(&bytes, pool);
    if (child < 0 || await_child(child, seconds, err) < 0)
        return -1;
    return answer->bytes ? 0 : errmsg_nomem(err);
}
