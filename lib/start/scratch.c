#include "lib/start/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_NAMES = 1000,
    MAX_DEPTH = 200, /* each level holds a descriptor */
};

/* 12[3].head becomes 12-3.head: a shell would take the brackets in $TMPDIR for a pattern. */
static const char *folder_name(struct pool *pool, const char *id)
{
    char *name = pool_strdup(pool, id), *to = name;

    if (!name)
        return NULL;
    for (const char *from = id; *from; from++) {
        if (*from == '[' || *from == '/')
            *to++ = '-';
        else if (*from != ']')
            *to++ = *from;
    }
    *to = '\0';
    return name;
}

static bool is_users_folder(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

const char *scratch_make(struct pool *pool, const char *parent, const char *id, bool *is_new,
                         struct errmsg *err)
{
    const char *name = folder_name(pool, id);
    const char *first = name ? pool_printf(pool, "%s/%s", parent, name) : NULL;
    const char *path = first;

    /* Anyone can take a name in a folder such as /tmp, so go on to the next. */
    for (int tries = 1; path && tries <= MAX_NAMES; tries++) {
        *is_new = mkdir(path, S_IRWXU) == 0;
        if (*is_new)
            chmod(path, S_IRWXU); /* whatever the umask */
        else if (errno != EEXIST)
            break;
        if (is_users_folder(path))
            return path;
        path = pool_printf(pool, "%s.%d", first, tries);
        errno = EEXIST;
    }
    if (!path)
        errmsg_nomem(err);
    else
        errmsg_set(err, STATUS_FAILED,
                   "cannot make the job's TMPDIR in %.200s: %s; ask an admin to make room there, "
                   "or to set tmpdir= in plugstack.conf",
                   parent, strerror(errno));
    return NULL;
}

struct removal {
    int top; /* the job's folder */
    dev_t device;
    unsigned lifted; /* folders that were too deep, and were moved to the top */
};

static void remove_entry(struct removal *removal, int parent, const char *name, int depth);

/* Takes over the descriptor. */
static void empty_folder(struct removal *removal, int fd, int depth)
{
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);

    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_entry(removal, fd, entry->d_name, depth);
    closedir(listing);
}

static int open_folder(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_entry(struct removal *removal, int parent, const char *name, int depth)
{
    struct stat status;
    char new_name[32];

    if (unlinkat(parent, name, 0) == 0 || fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return;
    /* What is mounted there, such as a home folder through FUSE, is not the job's. */
    if (!S_ISDIR(status.st_mode) || status.st_dev != removal->device)
        return;
    /* Some tools leave folders that even their owner cannot write. */
    fchmodat(parent, name, S_IRWXU, 0);
    if (depth == MAX_DEPTH) {
        snprintf(new_name, sizeof new_name, ".deep%u", removal->lifted);
        if (renameat(parent, name, removal->top, new_name) == 0)
            removal->lifted++;
        return;
    }
    empty_folder(removal, open_folder(parent, name), depth + 1);
    unlinkat(parent, name, AT_REMOVEDIR);
}

bool scratch_remove(const char *path)
{
    struct removal removal = {0};
    struct stat status;
    unsigned lifted_before;

    if (lstat(path, &status) < 0)
        return true;
    if (!S_ISDIR(status.st_mode))
        return unlink(path) == 0;
    chmod(path, S_IRWXU);
    removal.device = status.st_dev;
    removal.top = open_folder(AT_FDCWD, path);
    if (removal.top < 0)
        return false;
    do {
        lifted_before = removal.lifted;
        empty_folder(&removal, open_folder(removal.top, "."), 0);
    } while (removal.lifted != lifted_before);
    close(removal.top);
    return rmdir(path) == 0;
}
