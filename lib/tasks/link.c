#include "lib/tasks/link.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WATCH_INPUT, WATCH_OUTPUT, WATCH_ERRORS };

enum {
    PAUSE_MILLISECONDS = 1000,
    /* A reconfigure restarts slurmd too, which fails a step in words that a dead node also gives.
     */
    MAX_FAILURES = 3,
    MAX_WAITS_FOR_NODE = 300, /* Slurm's default SlurmdTimeout, after which it gives up itself */
};

static int64_t milliseconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void notify(const struct link *link, const char *text, size_t length)
{
    const struct message notice = {.kind = MESSAGE_NOTICE, .data = text, .length = length};

    link->listener.hear(link->listener.context, &notice);
}

static void pass_on_slurms_words(struct link *link)
{
    if (link->said.length)
        notify(link, link->said.text, link->said.length);
    builder_discard(&link->said);
}

static void close_end(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool has_srun(const struct link *link)
{
    return link->state == LINK_STARTING || link->state == LINK_READY;
}

/* Returns srun's wait status. */
static int reap_srun(struct link *link)
{
    int status = 0;

    close_end(&link->srun.input);
    close_end(&link->srun.output);
    close_end(&link->srun.errors);
    while (waitpid(link->srun.pid, &status, 0) < 0 && errno == EINTR)
        continue;
    builder_discard(&link->inbox.bytes);
    link->inbox.taken = 0;
    return status;
}

int link_start(struct link *link, struct errmsg *err)
{
    if (step_start(&link->request, &link->srun, err) < 0)
        return -1;
    link->state = LINK_STARTING;
    link->hellos = 0;
    return 0;
}

int link_watch(const struct link *link, struct pollfd fds[LINK_DESCRIPTORS])
{
    for (size_t i = 0; i < LINK_DESCRIPTORS; i++)
        fds[i] = (struct pollfd){.fd = -1};
    if (link->state == LINK_PAUSED)
        return (int)MAX(link->next_try - milliseconds_now(), 0);
    if (!has_srun(link))
        return -1;
    if (link->state == LINK_READY && link->outbox.length)
        fds[WATCH_INPUT] = (struct pollfd){.fd = link->srun.input, .events = POLLOUT};
    fds[WATCH_OUTPUT] = (struct pollfd){.fd = link->srun.output, .events = POLLIN};
    fds[WATCH_ERRORS] = (struct pollfd){.fd = link->srun.errors, .events = POLLIN};
    return -1;
}

static void read_helpers(struct link *link)
{
    struct message message;

    if (!inbox_read(&link->inbox, link->srun.output))
        close_end(&link->srun.output);
    while (inbox_take(&link->inbox, &message)) {
        if (message.kind == MESSAGE_HELLO)
            link->hellos++;
        else
            link->listener.hear(link->listener.context, &message);
    }
    if (link->hellos == link->request.hosts.count)
        link->state = LINK_READY;
}

static void read_slurms_words(struct link *link)
{
    char buffer[BUFSIZ];
    ssize_t length = read(link->srun.errors, buffer, sizeof buffer);

    if (length > 0)
        builder_add(&link->said, buffer, (size_t)length);
    else if (length == 0 || errno != EINTR)
        close_end(&link->srun.errors);
}

static bool should_try_again(struct link *link, int status)
{
    static const char waiting[] =
        "nodespec: waiting for Slurm's controller, which does not answer\n";
    enum step_failure failure = step_failure_of(link->said.length ? link->said.text : "");

    if (link->state != LINK_STARTING || WIFSIGNALED(status))
        return false;
    if (failure == STEP_OTHER_FAILURE)
        return ++link->failures < MAX_FAILURES;
    if (failure == STEP_NODE_NOT_UP)
        return ++link->waits_for_node < MAX_WAITS_FOR_NODE;
    /* Only a person at a terminal is told: in a job's output this would look like a failure. */
    if (!link->told_of_wait && isatty(STDERR_FILENO))
        notify(link, waiting, strlen(waiting));
    link->told_of_wait = true;
    return true;
}

static void end_try(struct link *link)
{
    if (should_try_again(link, reap_srun(link))) {
        builder_discard(&link->said);
        link->state = LINK_PAUSED;
        link->next_try = milliseconds_now() + PAUSE_MILLISECONDS;
        return;
    }
    pass_on_slurms_words(link);
    builder_discard(&link->outbox);
    link->state = LINK_ENDED;
}

int link_work(struct link *link, const struct pollfd fds[LINK_DESCRIPTORS], struct errmsg *err)
{
    if (link->state == LINK_PAUSED && milliseconds_now() >= link->next_try)
        return link_start(link, err);
    if (!has_srun(link))
        return 0;
    if (fds[WATCH_OUTPUT].revents)
        read_helpers(link);
    if (fds[WATCH_ERRORS].revents)
        read_slurms_words(link);
    if (link->outbox.failed || link->inbox.bytes.failed)
        return errmsg_nomem(err);
    if (link->state == LINK_READY) {
        pass_on_slurms_words(link);
        /* If srun has gone, the end of its output says so. */
        message_send_some(&link->outbox, link->srun.input);
    }
    if (link->srun.output < 0 && link->srun.errors < 0)
        end_try(link);
    return 0;
}

void link_close(struct link *link)
{
    if (has_srun(link)) {
        kill(link->srun.pid, SIGTERM);
        reap_srun(link);
    }
    builder_discard(&link->said);
    builder_discard(&link->outbox);
    link->state = LINK_ENDED;
}
