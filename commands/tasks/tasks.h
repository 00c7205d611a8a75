/* tasks.h: what pbsdsh and its helper on each node agree on. One step starts a helper on every
 * node, which starts that node's tasks: so nodes may have unlike numbers of them. */
#ifndef NODESPEC_WORKERS_TASKS_H
#define NODESPEC_WORKERS_TASKS_H

#include "lib/formats/environment.h"
#include "lib/slurm/layout.h"

#include <sys/param.h>

/* The helper's variable that holds a struct tasks, as four numbers in the order of its members. */
#define ENV_TASKS ENV_PREFIX "TASKS"
/* ENV_TASK_SET NAME holds a value from -e, which must not affect srun. */
#define ENV_TASK_SET ENV_PREFIX "TASK_SET_"
/* Starts each of the helper's arguments, or srun would take a ':' among them for its own. */
#define TASK_WORD "+"
/* Starts a report on the helper's standard error: a task's index, a blank, its status, a newline.
 */
#define TASK_REPORT "\036pbsdsh "

enum {
    TASK_NOT_STARTED = 254,
    TASK_SIGNALLED = 256, /* plus the signal's number */
};

/* A stretch of the job's possible tasks, which are numbered in node file order. */
struct tasks {
    uint64_t per_node; /* 1 for a task on each node; 0 for a task on each line of the node file */
    uint64_t first, count;
    uint64_t number; /* PBS_TASKNUM of the first */
};

static inline uint64_t tasks_possible_on(const struct tasks *tasks, const struct layout_node *node)
{
    return tasks->per_node ? 1 : node->ranks;
}

/* The index of the first possible task on a node, or their total for the node past the last. */
static inline uint64_t tasks_before(const struct tasks *tasks, const struct layout *layout,
                                    size_t node)
{
    uint64_t index = 0;

    for (size_t i = 0; i < node; i++)
        index += tasks_possible_on(tasks, &layout->nodes[i]);
    return index;
}

/* How many of the tasks run on a node whose possible tasks start at index start. */
static inline uint64_t tasks_on(const struct tasks *tasks, const struct layout_node *node,
                                uint64_t start)
{
    uint64_t from = MAX(start, tasks->first);
    uint64_t to = MIN(start + tasks_possible_on(tasks, node), tasks->first + tasks->count);

    return to > from ? to - from : 0;
}

#endif
