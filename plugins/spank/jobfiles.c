#include "plugins/spank/jobfiles.h"

#include "lib/util/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const suffixes[JOBFILE_COUNT] = {"nodes", "gpus", "workers", "tasks"};

/* One slurmstepd serves one step, and its tasks inherit these. */
static struct {
    char path[PATH_MAX];
    int fd;
} files[JOBFILE_COUNT];
static size_t created;
static struct errmsg failure;

/* Nobody else can then put a link where root is about to write. */
static int make_folder(const char *folder)
{
    struct stat status;

    if (mkdir(folder, 0755) == 0)
        chmod(folder, 0755);
    if (lstat(folder, &status) < 0)
        return errmsg_set(&failure, STATUS_FAILED,
                          "cannot make %.200s: %s; ask an admin to set dir= in plugstack.conf",
                          folder, strerror(errno));
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)))
        return errmsg_set(
            &failure, STATUS_FAILED,
            "%.200s is not a folder that root alone can write; ask an admin to correct that",
            folder);
    return 0;
}

void jobfiles_create(const char *folder, uint32_t job, uint32_t step, uid_t user)
{
    if (make_folder(folder) < 0)
        return;
    while (created < JOBFILE_COUNT) {
        char *path = files[created].path;
        bool users_own = created == JOBFILE_TASKS;
        int fd;

        snprintf(path, PATH_MAX, "%s/%u.%x.%s", folder, job, step, suffixes[created]);
        unlink(path);
        fd = files[created].fd =
            open(path, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0600);
        created += fd >= 0;
        if (fd < 0 || (users_own ? fchown(fd, user, (gid_t)-1) : fchmod(fd, 0644)) < 0) {
            errmsg_set(&failure, STATUS_FAILED, "cannot make %.200s: %s; tell an admin", path,
                       strerror(errno));
            return;
        }
    }
}

const char *jobfiles_write(enum jobfile file, struct builder *content, struct errmsg *err)
{
    const char *path = NULL;

    if (failure.status)
        *err = failure;
    else if (created < JOBFILE_COUNT)
        errmsg_set(
            err, STATUS_FAILED,
            "this task has no files of its own; unset the NODESPEC_ variables that it was given");
    else if (content->failed)
        errmsg_nomem(err);
    else if (pwrite(files[file].fd, content->length ? content->text : "", content->length, 0) !=
             (ssize_t)content->length)
        errmsg_set(err, STATUS_FAILED,
                   "cannot write %.200s, so its file system may be full; tell an admin",
                   files[file].path);
    else
        path = files[file].path;
    builder_discard(content);
    return path;
}

void jobfiles_remove(void)
{
    while (created) {
        close(files[--created].fd);
        unlink(files[created].path);
    }
}

void jobfiles_sweep(const char *folder, uint32_t job)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    const struct dirent *entry;
    char prefix[16];

    snprintf(prefix, sizeof prefix, "%u.", job);
    while (listing && (entry = readdir(listing)))
        for (size_t i = 0; i < JOBFILE_COUNT; i++)
            if (text_after(entry->d_name, prefix) &&
                strcmp(strrchr(entry->d_name, '.') + 1, suffixes[i]) == 0)
                unlinkat(fd, entry->d_name, 0);
    if (listing)
        closedir(listing);
    else if (fd >= 0)
        close(fd);
}
