/* launcher.h: starts, watches and signals tasks on the nodes of the running job.
 *
 * A launcher reaches each node through one helper, which a Slurm step starts and which then serves
 * all later tasks there. Nodes that are asked for while a step starts share the next one, so a
 * burst of requests costs the controller a few steps and not one each.
 *
 * Tasks have the variables that this process has when their node's step starts. Not for threads. */
#ifndef NODESPEC_LAUNCHER_H
#define NODESPEC_LAUNCHER_H

#include "lib/tasks/link.h"

struct launcher;

/* Borrows all its arguments. name is for the steps. The listener hears of each task's start and
 * output, and exactly once of its end or loss; it must not call the launcher. Returns NULL if
 * memory runs out. */
struct launcher *launcher_create(const struct layout *layout, const struct record *record,
                                 const char *name, struct listener listener);
/* Kills the tasks that still run. Accepts NULL. */
void launcher_destroy(struct launcher *launcher);

/* Asks for tasks, and returns at once. They are numbered from *first, as their PBS_TASKNUM says. */
int launcher_start(struct launcher *launcher, const struct task_request *request, uint64_t *first,
                   struct errmsg *err);
/* Has the next steps cover a range's nodes, for tasks that will be asked for one by one. */
int launcher_reach(struct launcher *launcher, const struct task_range *range, struct errmsg *err);

/* These do nothing to a task that has ended. No data closes the input. */
void launcher_signal(struct launcher *launcher, uint64_t task, int signal);
void launcher_write(struct launcher *launcher, uint64_t task, const char *data, size_t length);
/* Whether all that was written has been passed to srun. */
bool launcher_has_sent_all(const struct launcher *launcher);

/* Waits until something happens, to the launcher or to the caller's own descriptors, which are
 * polled as poll() does. Tells the listener. */
int launcher_poll(struct launcher *launcher, struct pollfd *others, size_t count,
                  struct errmsg *err);
/* How many tasks have neither ended nor been lost. */
uint64_t launcher_running(const struct launcher *launcher);
/* Waits for those, and then for the steps to end. No task can be started afterwards. */
int launcher_finish(struct launcher *launcher, struct errmsg *err);

#endif
