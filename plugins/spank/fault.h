/* fault.h: a job that cannot start here, through no fault of its own, goes back to its queue.
 *
 * It is the task that finds out, as the user, but only root can act. They share a little memory,
 * which the task loses when it runs the user's program, so nobody can forge a fault. */
#ifndef NODESPEC_FAULT_H
#define NODESPEC_FAULT_H

#include "lib/util/errmsg.h"

#include <stdbool.h>
#include <stdint.h>

enum fault {
    FAULT_NONE,
    FAULT_TRY_AGAIN, /* another try, or another node, may do */
    FAULT_NODE,      /* no job of ours can start on this node, until an admin has seen to it */
};

/* As root, before the task is forked. */
void fault_expect(void);
/* In the task. Returns -1, for "return fault_note(...)". */
int fault_note(enum fault fault, const char *node, const struct errmsg *err);
/* As root, when the step ends: tells the admin, and requeues the job if is_batch. folder is that of
 * jobs' files. */
void fault_act(uint32_t job, bool is_batch, const char *folder);

#endif
