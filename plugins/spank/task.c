#include "plugins/spank/task.h"

#include "lib/formats/environment.h"
#include "lib/util/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *const *task_entries(const struct task *task, size_t *count)
{
    char **entries = NULL;

    spank_get_item(task->spank, S_JOB_ENV, &entries);
    *count = 0;
    while (entries && entries[*count])
        ++*count;
    return (const char *const *)entries;
}

/* Keeps the first failure, so that callers can set many variables and check once. */
static void fail(struct task *task, const char *name, const char *cause)
{
    if (!task->failed)
        errmsg_set(task->err, STATUS_FAILED, "cannot set %.80s: %s", name, cause);
    task->failed = true;
}

const char *task_get(struct task *task, const char *name)
{
    size_t count;
    const char *const *entries = task_entries(task, &count);
    const char *value = text_find_variable(entries, count, name);

    if (!value)
        return NULL;
    /* Slurm frees an entry when the variable is set again. */
    value = pool_strdup(&task->pool, value);
    if (!value)
        fail(task, name, "out of memory");
    return value;
}

/* Sets name, and twin too unless that is NULL. */
__attribute__((format(printf, 4, 0))) static void
set(struct task *task, const char *name, const char *twin, const char *format, va_list args)
{
    spank_err_t result;
    char *value;

    if (vasprintf(&value, format, args) < 0) {
        fail(task, name, "out of memory");
        return;
    }
    result = spank_setenv(task->spank, name, value, 1);
    if (result == ESPANK_SUCCESS && twin)
        result = spank_setenv(task->spank, twin, value, 1);
    if (result != ESPANK_SUCCESS)
        fail(task, name, spank_strerror(result));
    free(value);
}

void task_set(struct task *task, const char *name, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    set(task, name, NULL, format, args);
    va_end(args);
}

/* The name of the variable that remembers which value we gave this one. */
static const char *twin_of(struct task *task, const char *name)
{
    const char *twin = pool_printf(&task->pool, ENV_DEFAULT "%s", name);

    if (!twin)
        fail(task, name, "out of memory");
    return twin;
}

bool task_user_has_set(struct task *task, const char *name)
{
    const char *value = task_get(task, name), *twin = twin_of(task, name);

    return value && twin && !text_equal(value, task_get(task, twin));
}

void task_default(struct task *task, const char *name, const char *format, ...)
{
    va_list args;

    if (task_user_has_set(task, name))
        return;
    va_start(args, format);
    set(task, name, twin_of(task, name), format, args);
    va_end(args);
}
