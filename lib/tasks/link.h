/* link.h: a launcher's line to the helpers of one step.
 *
 * Nothing is sent until every helper has said hello. So a step that fails before that has run no
 * task, and can be tried again: for as long as the controller is away, and otherwise a few times.
 */
#ifndef NODESPEC_LINK_H
#define NODESPEC_LINK_H

#include "lib/formats/task_message.h"
#include "lib/tasks/step.h"

#include <poll.h>

enum link_state {
    LINK_GATHERING, /* it can still take hosts */
    LINK_STARTING,  /* srun runs, and some helpers have not said hello */
    LINK_PAUSED,    /* before another try */
    LINK_READY,
    LINK_ENDED,
};

enum { LINK_DESCRIPTORS = 3 };

/* Gets each message of the helpers, and Slurm's words as notices. */
struct listener {
    void (*hear)(void *context, const struct message *message);
    void *context;
};

/* Starts with request and listener set, and the rest 0. */
struct link {
    struct step_request request;
    struct listener listener;
    struct builder outbox; /* messages for the helpers, which the owner adds */
    enum link_state state;

    struct srun srun;
    struct inbox inbox;
    struct builder said; /* by Slurm. While the step starts it is held back, as it may not matter */
    size_t hellos;
    unsigned failures, waits_for_node;
    bool told_of_wait;
    int64_t next_try; /* in milliseconds */
};

int link_start(struct link *link, struct errmsg *err);
/* Fills in what to poll for. Returns the longest wait in milliseconds, or -1 for any. */
int link_watch(const struct link *link, struct pollfd fds[LINK_DESCRIPTORS]);
/* Does what the poll found possible. */
int link_work(struct link *link, const struct pollfd fds[LINK_DESCRIPTORS], struct errmsg *err);
/* Cancels the step if it still runs, and releases all. */
void link_close(struct link *link);

#endif
