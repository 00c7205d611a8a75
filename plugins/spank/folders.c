#include "plugins/spank/folders.h"

#include "lib/formats/dsh.h"
#include "lib/formats/launch.h"
#include "lib/slurm/compat.h"
#include "lib/start/scratch.h"
#include "lib/start/spool.h"
#include "lib/util/text.h"
#include "plugins/spank/controller.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    int fd;
    char letter;          /* as in -k */
    const char *suffix;   /* of its spool */
    const char *variable; /* tells pbsdsh where it is */
} streams[STREAM_COUNT] = {
    [STREAM_OUTPUT] = {STDOUT_FILENO, 'o', "OU", ENV_STDOUT},
    [STREAM_ERRORS] = {STDERR_FILENO, 'e', "ER", ENV_STDERR},
};

/* The way to the node's folders, from inside the job's mounts. It closes when the task starts. */
static int node_root = -1;

void folders_remember_node(void)
{
    node_root = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* Slurm removes such a folder before its epilog. */
static bool is_jobs_own(const char *path)
{
    struct stat ours, nodes;

    if (node_root < 0 || stat(path, &ours) < 0)
        return false;
    if (fstatat(node_root, path + strspn(path, "/"), &nodes, AT_EMPTY_PATH) < 0)
        return errno == ENOENT;
    return ours.st_dev != nodes.st_dev || ours.st_ino != nodes.st_ino;
}

/* Like /tmp: anyone can make a folder there, and nobody can remove another's. */
static void make_parent(const char *path)
{
    int fd;

    if (!path || strchr(path, '%') || mkdir(path, S_IRWXU) < 0)
        return;
    fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    fchmod(fd, S_ISVTX | S_IRWXU | S_IRWXG | S_IRWXO);
    close(fd);
}

void folders_make_parents(const struct node_options *options)
{
    make_parent(options->tmpdir);
    make_parent(options->spool);
}

/* As in slurm.conf, %n stands for the node's name and %h for its host's. */
static const char *parent_on_node(struct task *task, const char *named)
{
    const char *pattern = named ? named : task->options->tmpdir;
    char host[HOST_NAME_MAX + 1] = "";
    struct builder path = {0};

    if (!pattern)
        pattern = slurm_conf.tmp_fs ? slurm_conf.tmp_fs : "/tmp";
    gethostname(host, sizeof host - 1);
    while (*pattern) {
        if (text_after(pattern, "%n")) {
            builder_printf(&path, "%s", task->layout.nodes[task->node].host);
            pattern += strlen("%n");
        } else if (text_after(pattern, "%h")) {
            builder_add(&path, host, strcspn(host, "."));
            pattern += strlen("%h");
        } else {
            builder_add(&path, pattern++, 1);
        }
    }
    return builder_finish(&path, &task->pool);
}

int folders_give_tmpdir(struct task *task, struct brief *brief)
{
    const char *parent = parent_on_node(task, NULL), *id = task_get(task, "PBS_JOBID");
    bool is_new;

    if (!parent)
        return errmsg_nomem(task->err);
    if (!id)
        return 0;
    brief->tmpdir = scratch_make(&task->pool, parent, id, &is_new, task->err);
    if (!brief->tmpdir)
        return -1;
    brief->owns_tmpdir = is_new || task->is_first;
    task_default(task, "TMPDIR", "%s", brief->tmpdir);
    return 0;
}

void folders_start_output(struct task *task)
{
    const char *mask = task->options->umask;

    if (!task->is_batch || !task_get(task, ENV_APPENDS))
        return;
    /* Slurm 22.05 gives a batch script's plugins no count of restarts. */
    if (!controller_component(0) || controller_component(0)->restart_cnt > 0)
        return;
    for (int which = 0; which < STREAM_COUNT; which++) {
        int fd = streams[which].fd;

        /* This fails for a device, which has nothing to lose. */
        if (ftruncate(fd, 0) == 0 && mask && !task->record.attributes.text[ATTR_UMASK])
            fchmod(fd, DEFFILEMODE & ~(mode_t)strtol(mask, NULL, 8));
    }
}

/* As in Torque, -k writes a stream where it is to stay. */
static bool is_spooled(const struct task *task, int which)
{
    const char *kept = task->record.attributes.text[ATTR_KEEP_FILES];

    return task->record.spools_output && !(kept && strchr(kept, streams[which].letter));
}

/* If Slurm ends the job, it is the epilog that delivers a spool. Output that could not last until
 * then is written live. */
static int make_spool(struct task *task, struct brief *brief, int which)
{
    const char *parent = parent_on_node(task, task->options->spool), *prefix;

    if (!parent)
        return errmsg_nomem(task->err);
    if (is_jobs_own(parent))
        parent = "/var/tmp";
    if (is_jobs_own(parent))
        return 0;
    prefix = pool_printf(&task->pool, "%s/%s.%s", parent, brief->id, streams[which].suffix);
    if (!prefix)
        return errmsg_nomem(task->err);
    return spool_create(&task->pool, prefix, &brief->streams[which], task->err);
}

int folders_find_streams(struct task *task, struct brief *brief)
{
    struct stream *output = &brief->streams[STREAM_OUTPUT];
    struct stream *errors = &brief->streams[STREAM_ERRORS];

    *output = stream_of(&task->pool, STDOUT_FILENO);
    *errors = stream_of(&task->pool, STDERR_FILENO);
    if (output->path && text_equal(output->path, errors->path)) {
        if (is_spooled(task, STREAM_OUTPUT) && is_spooled(task, STREAM_ERRORS) &&
            make_spool(task, brief, STREAM_OUTPUT) < 0)
            return -1;
        *errors = *output;
        return 0;
    }
    for (int which = 0; which < STREAM_COUNT; which++)
        if (brief->streams[which].path && is_spooled(task, which) &&
            make_spool(task, brief, which) < 0)
            return -1;
    return 0;
}

int folders_use_spools(struct task *task, const struct brief *brief)
{
    for (int which = 0; which < STREAM_COUNT; which++) {
        const struct stream *stream = &brief->streams[which];
        struct stat status;
        int fd;

        if (!stream->spool)
            continue;
        fd = open(stream->spool, O_WRONLY | O_APPEND | O_CLOEXEC);
        if (fd < 0 || dup2(fd, streams[which].fd) < 0)
            return errmsg_set(task->err, STATUS_FAILED, "cannot write %.300s: %s", stream->spool,
                              strerror(errno));
        close(fd);
        task_set(task, streams[which].variable, "%s", stream->spool);
        /* Tools take the file's existence for the job's end. An earlier run's output stays, in case
         * this node dies. */
        if (stat(stream->path, &status) == 0 && status.st_size == 0)
            unlink(stream->path);
    }
    return 0;
}

void folders_undo(const struct brief *brief)
{
    if (brief->owns_tmpdir)
        rmdir(brief->tmpdir);
    for (int which = 0; which < STREAM_COUNT; which++)
        if (brief->streams[which].spool)
            unlink(brief->streams[which].spool);
}
