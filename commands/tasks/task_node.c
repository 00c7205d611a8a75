/* task-node: a launcher's helper on one node. It reads the launcher's messages, which go to all
 * helpers of its step alike, and runs the tasks that belong here. */
#include "commands/common/command.h"
#include "commands/tasks/job.h"
#include "commands/tasks/node_task.h"
#include "lib/start/descendants.h"
#include "lib/tasks/range.h"
#include "lib/util/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] = "usage: task-node\n"
                            "pbsdsh and its like run this on each node. It is not for other use.\n";

enum { WATCH_LAUNCHER, WATCH_CHILDREN, WATCH_FIRST_TASK };

struct helper {
    struct running_job job;
    struct inbox inbox;
    int child_signals;
    struct node_task *tasks;
    size_t count;
    bool has_children; /* tasks, or what they left behind */
    bool outlasts_children, finishing;
};

static void start_tasks(struct helper *helper, const struct task_request *request, uint64_t number)
{
    const struct job_workers *workers = &helper->job.workers;
    const struct layout_node *node = &workers->layout->nodes[workers->node];
    uint64_t start = range_start_of(&request->range, workers->layout, workers->node);
    struct task_range here = range_on(&request->range, node, start);
    uint64_t sharers = request->flags & TASK_IN_ONE_SLOT ? node->ranks : here.count;

    if (!here.count)
        return;
    helper->tasks = command_need(
        reallocarray(helper->tasks, helper->count + here.count, sizeof *helper->tasks));
    for (uint64_t i = 0; i < here.count; i++) {
        uint64_t index = here.first + i - request->range.first;
        struct task_place place = {
            .worker = job_workers_one_of(workers, sharers, 0),
            .number = number + index,
            .slot = job_workers_first_slot(workers, workers->node) + here.first + i - start,
        };

        place.worker.index = index;
        place.worker.count = request->range.count;
        place.worker.local_index = i;
        place.worker.local_count = here.count;
        node_task_start(&helper->tasks[helper->count++], workers, request, &place);
    }
    helper->has_children = true;
    if (request->flags & TASK_DETACHED)
        helper->outlasts_children = true;
}

static void take_request(struct helper *helper, const struct message *message)
{
    struct task_request request;
    struct pool pool = {0};

    if (message_parse_request(&pool, message, &request) < 0)
        command_die(STATUS_FAILED, "cannot read the request; all nodes need the same nodespec");
    start_tasks(helper, &request, message->task);
    pool_release(&pool);
}

static void take_message(struct helper *helper, const struct message *message)
{
    if (message->kind == MESSAGE_START)
        take_request(helper, message);
    if (message->kind == MESSAGE_FINISH)
        helper->finishing = true;
    for (struct node_task *task = helper->tasks; task < helper->tasks + helper->count; task++) {
        if (task->number != message->task)
            continue;
        if (message->kind == MESSAGE_SIGNAL)
            node_task_signal(task, (int)message->number);
        if (message->kind == MESSAGE_INPUT)
            node_task_write(task, message->data, message->length);
    }
}

/* Slurm would kill what is left when we end, but with some of its ways to track processes it
 * finds none whose parent has gone, such as a daemon. Our process group is the step's. */
static _Noreturn void kill_all(void)
{
    descendants_kill();
    kill(0, SIGKILL);
    _exit(STATUS_FAILED);
}

static void read_launcher(struct helper *helper)
{
    struct message message;

    if (!inbox_read(&helper->inbox, STDIN_FILENO))
        kill_all();
    while (inbox_take(&helper->inbox, &message))
        take_message(helper, &message);
}

static void reap_children(struct helper *helper)
{
    struct signalfd_siginfo signal;
    int status;
    pid_t pid;

    while (read(helper->child_signals, &signal, sizeof signal) > 0)
        continue;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        for (size_t i = 0; i < helper->count; i++) {
            if (helper->tasks[i].pid == pid)
                node_task_exited(&helper->tasks[i], status);
        }
    }
    helper->has_children = pid == 0;
}

static void forget_tasks_that_are_over(struct helper *helper)
{
    size_t kept = 0;

    for (size_t i = 0; i < helper->count; i++) {
        if (!node_task_is_over(&helper->tasks[i]))
            helper->tasks[kept++] = helper->tasks[i];
    }
    helper->count = kept;
}

static void work_once(struct helper *helper)
{
    size_t watched = WATCH_FIRST_TASK + helper->count * NODE_TASK_DESCRIPTORS;
    struct pollfd *fds = command_need(calloc(watched, sizeof *fds));
    struct pollfd *of_tasks = fds + WATCH_FIRST_TASK;

    fds[WATCH_LAUNCHER] = (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
    fds[WATCH_CHILDREN] = (struct pollfd){.fd = helper->child_signals, .events = POLLIN};
    for (size_t i = 0; i < helper->count; i++) {
        node_task_watch(&helper->tasks[i], of_tasks + i * NODE_TASK_DESCRIPTORS);
        /* A task that reads slowly holds the launcher up, and does not fill our memory. */
        if (helper->tasks[i].input.length)
            fds[WATCH_LAUNCHER].events = 0;
    }
    if (poll(fds, watched, -1) < 0 && errno != EINTR)
        command_die(STATUS_FAILED, "cannot wait for the tasks: %s", strerror(errno));
    for (size_t i = 0; i < helper->count; i++)
        node_task_work(&helper->tasks[i], of_tasks + i * NODE_TASK_DESCRIPTORS);
    if (fds[WATCH_LAUNCHER].revents)
        read_launcher(helper);
    reap_children(helper);
    forget_tasks_that_are_over(helper);
    free(fds);
}

static bool is_done(const struct helper *helper)
{
    for (size_t i = 0; i < helper->count; i++) {
        if (!helper->tasks[i].reported)
            return false;
    }
    if (helper->outlasts_children && helper->has_children)
        return false;
    return helper->finishing;
}

/* Slurm signals every process of a step, and kills what is left when we end. So we must outlast
 * the signals that the tasks may handle. */
static void outlast_signals(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};

    job_outlast_user_signals();
    for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
        job_outlast_signal(signals[i]);
}

static int watch_children(void)
{
    sigset_t signals;
    int fd;

    /* A daemon that a task starts then becomes our child, and so stays in the step. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    fd = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    if (fd < 0)
        command_die(STATUS_FAILED, "cannot watch for the tasks' ends: %s", strerror(errno));
    return fd;
}

static bool outlives_step(const char *entry, const void *unused)
{
    (void)unused;
    return !environment_describes_step(entry);
}

int main(int argc, char **argv)
{
    static struct helper helper;
    struct errmsg err;

    command_begin(argc, argv, usage);
    /* Run by hand, it would end by killing its caller's process group. */
    if (argc > 1 || !getenv("SLURM_STEP_ID"))
        command_die(STATUS_USAGE, "only pbsdsh and its like may run this");
    if (job_read(&helper.job, &err) < 0)
        command_fail(&err);
    job_filter_environment(outlives_step, NULL);
    job_raise_file_limit();
    outlast_signals();
    helper.child_signals = watch_children();
    node_task_report(&(struct message){.kind = MESSAGE_HELLO});
    while (!is_done(&helper))
        work_once(&helper);
    return 0;
}
