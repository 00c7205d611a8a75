#include "commands/qmgr/file.h"

#include "commands/common/command.h"
#include "lib/policy/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static int cannot_write(const char *path, struct errmsg *err)
{
    if (errno == EACCES || errno == EPERM)
        return errmsg_set(err, STATUS_DENIED,
                          "Unauthorized Request: a change needs write access to %s and its "
                          "folder; run qmgr as root",
                          path);
    return errmsg_set(err, STATUS_FAILED, "%s: cannot be written: %s; nothing was changed", path,
                      strerror(errno));
}

/* Only root can give a file away; anyone else's stays theirs, but can still change its group. */
static int copy_owner(int fd, const struct stat *model, mode_t mode)
{
    if (fchown(fd, model->st_uid, model->st_gid) < 0 && fchown(fd, (uid_t)-1, model->st_gid) < 0)
        mode &= ~(mode_t)S_IWGRP;
    return fchmod(fd, mode);
}

/* The lock has a file of its own that no one can read, since a reader could hold it for ever. */
int file_lock(const char *folder, struct errmsg *err)
{
    const char *path = command_printf("%s/" POLICY_QUEUES_FILE, folder);
    const char *lock = command_printf("%s/." POLICY_QUEUES_FILE ".lock", folder);
    struct stat parent;
    int fd;

    if ((access(path, W_OK) < 0 && errno != ENOENT) || stat(folder, &parent) < 0)
        return cannot_write(path, err);
    fd = open(lock, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IWUSR);
    if (fd >= 0)
        copy_owner(fd, &parent, S_IWUSR | (parent.st_mode & S_IWGRP));
    else if (errno == EEXIST)
        fd = open(lock, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd >= 0 && flock(fd, LOCK_EX) == 0)
        return fd;
    cannot_write(path, err);
    if (fd >= 0)
        close(fd);
    return -1;
}

static int write_new(int fd, const char *path, const char *text)
{
    struct stat old;
    int result;

    if (stat(path, &old) == 0)
        result = copy_owner(fd, &old, old.st_mode & 0777);
    else
        result = fchmod(fd, 0644);
    if (result < 0 || dprintf(fd, "%s", text) < 0)
        return -1;
    return fsync(fd);
}

int file_replace(const char *folder, const char *text, struct errmsg *err)
{
    const char *path = command_printf("%s/" POLICY_QUEUES_FILE, folder);
    char target[PATH_MAX], *temporary;
    int fd, result = 0;

    if (realpath(path, target))
        path = target;
    temporary = command_printf("%s.XXXXXX", path);
    fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return cannot_write(path, err);
    if (write_new(fd, path, text) < 0 || rename(temporary, path) < 0) {
        result = cannot_write(path, err);
        unlink(temporary);
    }
    close(fd);
    return result;
}
