/* task.h: one task of one of our jobs, as task_init sees it. All of this runs as the user. */
#ifndef NODESPEC_TASK_H
#define NODESPEC_TASK_H

#include "lib/slurm/layout.h"
#include "lib/start/node_options.h"

#include <slurm/spank.h>

struct task {
    spank_t spank;
    struct pool pool;
    struct errmsg *err;
    bool failed;    /* a variable could not be set; err says which */
    bool is_first;  /* the job's script, or the shell of qsub -I; otherwise a task of a step */
    bool is_batch;  /* the job's script */
    bool is_sister; /* the task that readies another of the job's nodes */
    const struct node_options *options;
    struct record record;
    struct layout layout;
    size_t node; /* this node's position in the layout */
};

/* Its NAME=value entries, borrowed until a variable is next set. */
const char *const *task_entries(const struct task *task, size_t *count);
/* The task's value of a variable, in its pool; NULL if it has none. */
const char *task_get(struct task *task, const char *name);
void task_set(struct task *task, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Whether a variable has a value that no task_default() gave it. */
bool task_user_has_set(struct task *task, const char *name);
/* Sets a variable unless the user has: a value that an earlier task_default() gave, in this task
 * or one it descends from, is replaced. lib/formats/environment.h says how the two are told apart.
 */
void task_default(struct task *task, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
