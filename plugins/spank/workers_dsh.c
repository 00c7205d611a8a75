#include "plugins/spank/workers_dsh.h"

#include "lib/formats/dsh.h"
#include "lib/start/jobfiles.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

/* Without the list pbsdsh passes on every variable, which beats a script that cannot start. */
enum { NAMES_MAX_TEXT = 100000 };

static void note_stream(struct task *task, const char *name, int fd)
{
    char path[32], target[PATH_MAX];
    ssize_t length;

    if (isatty(fd))
        return;
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    length = readlink(path, target, sizeof target);
    /* A pipe's name starts otherwise. */
    if (length > 0 && (size_t)length < sizeof target && target[0] == '/')
        task_set(task, name, "%.*s", (int)length, target);
}

static int note_names(struct task *task)
{
    struct builder list = {0};
    size_t count;
    const char *const *entries = task_entries(task, &count);
    const char *names;

    for (size_t i = 0; i < count; i++) {
        if (!dsh_always_passes(entries[i]))
            builder_printf(&list, "=%.*s", (int)strcspn(entries[i], "="), entries[i]);
    }
    names = builder_finish(&list, &task->pool);
    if (!names)
        return errmsg_nomem(task->err);
    if (strlen(names) <= NAMES_MAX_TEXT)
        task_set(task, ENV_NAMES, "%s=", names);
    return 0;
}

int workers_prepare_dsh(struct task *task)
{
    struct builder counter = {0};
    const char *path;

    builder_printf(&counter, "%d\n", DSH_FIRST_TASK);
    path = jobfiles_write(JOBFILE_TASKS, &counter, task->err);
    if (!path)
        return -1;
    task_set(task, ENV_TASK_FILE, "%s", path);
    note_stream(task, ENV_STDOUT, STDOUT_FILENO);
    note_stream(task, ENV_STDERR, STDERR_FILENO);
    return note_names(task);
}
