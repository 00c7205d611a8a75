/* node_task.h: one task, as the helper on its node runs it. What the task does goes to the launcher
 * as messages on the standard output. */
#ifndef NODESPEC_NODE_TASK_H
#define NODESPEC_NODE_TASK_H

#include "lib/formats/task_message.h"
#include "lib/tasks/job_workers.h"

#include <poll.h>
#include <sys/types.h>

enum { NODE_TASK_DESCRIPTORS = 3 };

struct node_task {
    uint64_t number, flags;
    pid_t pid; /* 0 once it has exited */
    int status;
    bool reported;
    int fds[NODE_TASK_DESCRIPTORS]; /* our ends of its standard streams; -1 once closed */
    struct builder input;           /* that it has not read yet */
    bool input_ended;
};

/* Who a task is among its request's. */
struct task_place {
    struct worker worker;
    uint64_t number; /* PBS_TASKNUM */
    uint64_t slot;   /* PBS_VNODENUM */
};

void node_task_report(const struct message *message);

void node_task_start(struct node_task *task, const struct job_workers *workers,
                     const struct task_request *request, const struct task_place *place);
void node_task_signal(const struct node_task *task, int signal);
void node_task_write(struct node_task *task, const char *data, size_t length);
void node_task_exited(struct node_task *task, int wait_status);

/* Fills in what to poll for, and does what the poll found possible. */
void node_task_watch(const struct node_task *task, struct pollfd fds[NODE_TASK_DESCRIPTORS]);
void node_task_work(struct node_task *task, const struct pollfd fds[NODE_TASK_DESCRIPTORS]);
/* Whether it has been reported, and nothing that it started can still write to it. */
bool node_task_is_over(const struct node_task *task);

#endif
