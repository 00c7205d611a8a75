#include "lib/start/jobfiles.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USERS_FILE_MAX_BYTES = 1 << 16, BYTES_IN_BLOCK = 512 };

static const struct {
    const char *suffix;
    mode_t mode;
    bool is_users;
} kinds[JOBFILE_COUNT] = {
    [JOBFILE_BRIEF] = {"brief", 0600, false},     [JOBFILE_PROGRESS] = {"progress", 0600, true},
    [JOBFILE_NODES] = {"nodes", 0644, false},     [JOBFILE_GPUS] = {"gpus", 0644, false},
    [JOBFILE_WORKERS] = {"workers", 0644, false}, [JOBFILE_TASKS] = {"tasks", 0600, true},
};

/* One slurmstepd serves one step, and its tasks inherit these. */
static struct {
    char path[PATH_MAX];
    int fd;
} files[JOBFILE_COUNT];
static size_t created;
static struct errmsg failure;

bool jobfiles_folder_is_safe(const char *folder)
{
    struct stat status;

    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* Nobody else can then put a link where root is about to write. */
static int make_folder(const char *folder)
{
    if (mkdir(folder, 0755) == 0)
        chmod(folder, 0755);
    else if (errno != EEXIST)
        return errmsg_set(&failure, STATUS_FAILED,
                          "cannot make %.200s: %s; ask an admin to set dir= in plugstack.conf",
                          folder, strerror(errno));
    if (!jobfiles_folder_is_safe(folder))
        return errmsg_set(
            &failure, STATUS_FAILED,
            "%.200s is not a folder that root alone can write; ask an admin to correct that",
            folder);
    return 0;
}

void jobfiles_path(const char *folder, uint32_t job, enum jobfile file, char path[PATH_MAX])
{
    char host[HOST_NAME_MAX + 1] = "";

    /* Several nodes can share the folder, as they do in a test cluster. */
    gethostname(host, sizeof host - 1);
    snprintf(path, PATH_MAX, "%s/%u.%s.%s", folder, job, host, kinds[file].suffix);
}

static int create(const struct jobfiles_request *request, enum jobfile file)
{
    int fd;

    jobfiles_path(request->folder, request->job, file, files[file].path);
    fd = open(files[file].path, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0600);
    files[file].fd = fd;
    if (fd < 0 || fchmod(fd, kinds[file].mode) < 0)
        return -1;
    return kinds[file].is_users ? fchown(fd, request->user, (gid_t)-1) : 0;
}

bool jobfiles_create(const struct jobfiles_request *request)
{
    size_t wanted = request->is_first_node ? JOBFILE_COUNT : JOBFILE_NODES;

    if (make_folder(request->folder) < 0)
        return true;
    if (request->is_batch)
        jobfiles_remove(request->folder, request->job);
    for (; created < wanted; created++) {
        if (create(request, (enum jobfile)created) == 0)
            continue;
        if (errno == EEXIST)
            return false;
        errmsg_set(&failure, STATUS_FAILED, "cannot make %.200s: %s; tell an admin",
                   files[created].path, strerror(errno));
        break;
    }
    return true;
}

static int fill(enum jobfile file, const struct builder *content, struct errmsg *err)
{
    const char *text = content->length ? content->text : "";

    if (content->failed)
        return errmsg_nomem(err);
    if (!failure.status && file >= created)
        return errmsg_set(
            err, STATUS_FAILED,
            "this task has no files of its own; unset the NODESPEC_ variables that it was given");
    if (!failure.status &&
        pwrite(files[file].fd, text, content->length, 0) != (ssize_t)content->length)
        errmsg_set(&failure, STATUS_FAILED,
                   "cannot write %.200s, so its file system may be full; tell an admin",
                   files[file].path);
    if (!failure.status)
        return 0;
    *err = failure;
    return -1;
}

const char *jobfiles_write(enum jobfile file, struct builder *content, struct errmsg *err)
{
    int result = fill(file, content, err);

    builder_discard(content);
    return result < 0 ? NULL : files[file].path;
}

bool jobfiles_node_is_at_fault(void)
{
    return failure.status != 0;
}

void jobfiles_remove(const char *folder, uint32_t job)
{
    char path[PATH_MAX];

    if (!jobfiles_folder_is_safe(folder))
        return;
    for (int file = 0; file < JOBFILE_COUNT; file++) {
        jobfiles_path(folder, job, (enum jobfile)file, path);
        unlink(path);
    }
}

static bool empty_if_swollen(int folder, const char *name)
{
    struct stat status;
    int fd;

    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0 || !S_ISREG(status.st_mode) ||
        status.st_uid == 0 || status.st_blocks * BYTES_IN_BLOCK <= USERS_FILE_MAX_BYTES)
        return false;
    fd = openat(folder, name, O_WRONLY | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0)
        close(fd);
    return true;
}

bool jobfiles_reclaim_room(const char *folder)
{
    DIR *listing = jobfiles_folder_is_safe(folder) ? opendir(folder) : NULL;
    bool found = false;

    if (!listing)
        return false;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (empty_if_swollen(dirfd(listing), entry->d_name))
            found = true;
    closedir(listing);
    return found;
}
