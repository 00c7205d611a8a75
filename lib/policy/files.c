#include "lib/policy/files.h"

#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int cannot_read(const char *name, struct errmsg *err)
{
    return errmsg_set(err, STATUS_FAILED, "%.200s: cannot be read: %s", name, strerror(errno));
}

int policy_read_stream(struct pool *pool, FILE *stream, const char *name, char **text,
                       struct errmsg *err)
{
    struct builder content = {0};
    size_t total;

    builder_read(&content, stream, POLICY_MAX_FILE);
    total = content.length;
    if (ferror(stream)) {
        builder_discard(&content);
        return cannot_read(name, err);
    }
    *text = builder_finish(&content, pool);
    if (!*text)
        return errmsg_nomem(err);
    if (total > POLICY_MAX_FILE)
        return errmsg_set(err, STATUS_FAILED, "%.200s: is over the limit of %d MB; shorten it",
                          name, POLICY_MAX_FILE >> 20);
    if (strlen(*text) != total)
        return errmsg_set(err, STATUS_FAILED,
                          "%.200s: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8",
                          name);
    *text += text_skip_mark(*text) - *text;
    return 0;
}

int policy_read_file(struct pool *pool, const char *path, char **text, struct errmsg *err)
{
    /* Opening a pipe would wait for its writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY), result;
    struct stat status;
    FILE *stream;

    *text = NULL;
    if (fd < 0 && errno != ENOENT)
        return cannot_read(path, err);
    if (fd < 0 && lstat(path, &status) == 0)
        return errmsg_set(err, STATUS_FAILED, "%.200s: links to nothing; mend or remove it", path);
    if (fd < 0)
        return 0;
    stream = fdopen(fd, "r");
    if (!stream) {
        close(fd);
        return errmsg_nomem(err);
    }
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        result = policy_read_stream(pool, stream, path, text, err);
    else
        result = errmsg_set(err, STATUS_FAILED, "%.200s: is not a plain file", path);
    fclose(stream);
    return result;
}

static bool look_at(const char *folder, const char *name, struct stat *status)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", folder, name);
    return stat(path, status) == 0;
}

/* A group that may write slurm.conf rules the cluster anyway. */
static bool is_writable_by_others(const struct stat *file, const struct stat *conf)
{
    bool group_writes_conf = (conf->st_mode & S_IWGRP) && conf->st_gid == file->st_gid;

    if (file->st_mode & S_IWOTH)
        return true;
    return (file->st_mode & S_IWGRP) && file->st_gid != 0 && !group_writes_conf;
}

static int check_file(const char *folder, const char *name, uid_t slurm_user, struct errmsg *err)
{
    struct stat file, parent, conf;

    if (!look_at(folder, name, &file) || !look_at(folder, ".", &parent))
        return 0;
    if (!look_at(folder, "slurm.conf", &conf))
        conf = parent;
    if (is_writable_by_others(&file, &conf))
        return errmsg_set(err, STATUS_FAILED,
                          "%s: is writable by others, so it is refused; run chmod go-w %.200s/%s",
                          name, folder, name);
    if (file.st_uid != 0 && file.st_uid != slurm_user && file.st_uid != conf.st_uid)
        return errmsg_set(err, STATUS_FAILED,
                          "%s: is writable by its owner, who is not root or SlurmUser, so it is "
                          "refused; run chown root %.200s/%s",
                          name, folder, name);
    if (parent.st_mode & S_IWOTH && !(parent.st_mode & S_ISVTX))
        return errmsg_set(err, STATUS_FAILED,
                          "%s: its folder is writable by others, so it is refused; run chmod o-w "
                          "%.200s",
                          name, folder);
    return 0;
}

int policy_check_writers(const char *folder, uid_t slurm_user, struct errmsg *err)
{
    if (check_file(folder, POLICY_QUEUES_FILE, slurm_user, err) < 0)
        return -1;
    return check_file(folder, POLICY_LUA_FILE, slurm_user, err);
}
