#include "lib/start/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PERMISSIONS = 0777 };

struct stream stream_of(struct pool *pool, int fd)
{
    char entry[32], target[PATH_MAX];
    struct stat status;
    ssize_t length;

    if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode) || status.st_nlink == 0)
        return (struct stream){0};
    snprintf(entry, sizeof entry, "/proc/self/fd/%d", fd);
    length = readlink(entry, target, sizeof target);
    if (length <= 0 || (size_t)length == sizeof target)
        return (struct stream){0};
    return (struct stream){.path = pool_strndup(pool, target, (size_t)length),
                           .mode = status.st_mode & PERMISSIONS};
}

int file_copy(int from, int to)
{
    char buffer[1 << 16];

    for (;;) {
        ssize_t length = read(from, buffer, sizeof buffer), done = 0;

        if (length <= 0)
            return (int)length;
        while (done < length) {
            ssize_t written = write(to, buffer + done, (size_t)(length - done));

            if (written < 0)
                return -1;
            done += written;
        }
    }
}

static int append_file(const char *path, int to)
{
    int from = open(path, O_RDONLY | O_CLOEXEC), result, cause;

    if (from < 0)
        return -1;
    result = file_copy(from, to);
    cause = errno;
    close(from);
    errno = cause;
    return result;
}

int spool_create(struct pool *pool, const char *prefix, struct stream *stream, struct errmsg *err)
{
    char *path = pool_printf(pool, "%s.XXXXXX", prefix);
    int fd = path ? mkostemp(path, O_CLOEXEC) : -1;

    if (fd >= 0 && fchmod(fd, S_IRUSR | S_IWUSR) == 0 && append_file(stream->path, fd) == 0) {
        stream->spool = path;
        close(fd);
        return 0;
    }
    errmsg_set(err, STATUS_FAILED,
               "cannot hold the job's output in %.300s: %s; ask an admin to make room there, or to "
               "set spool= in plugstack.conf",
               prefix, strerror(errno));
    if (fd >= 0) {
        unlink(path);
        close(fd);
    }
    return -1;
}

void spool_name_kept_file(const struct brief *brief, int which, char path[PATH_MAX])
{
    const struct stream *streams = brief->streams;
    bool is_joined = streams[STREAM_OUTPUT].spool && streams[STREAM_ERRORS].spool &&
                     strcmp(streams[STREAM_OUTPUT].spool, streams[STREAM_ERRORS].spool) == 0;

    snprintf(path, PATH_MAX, "%s/%s.%s", brief->home, brief->id,
             which == STREAM_OUTPUT || is_joined ? "OU" : "ER");
}

int stream_open(const struct brief *brief, int which)
{
    enum { APPEND = O_WRONLY | O_APPEND | O_CLOEXEC };
    const struct stream *stream = &brief->streams[which];
    char kept[PATH_MAX];
    int fd = -1;

    if (stream->spool) {
        spool_name_kept_file(brief, which, kept);
        fd = open(stream->spool, APPEND);
        if (fd < 0)
            fd = open(kept, APPEND);
    }
    if (fd < 0 && stream->path)
        fd = open(stream->path, APPEND);
    return fd;
}

/* Returns 0, or the error number. */
static int copy_spool(const struct stream *stream, const char *path)
{
    int to = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    int cause = 0;

    if (to < 0)
        return errno;
    fchmod(to, (mode_t)stream->mode);
    if (append_file(stream->spool, to) < 0)
        cause = errno;
    /* A network file system may tell of a full quota only now. */
    if (close(to) < 0 && !cause)
        cause = errno;
    return cause;
}

int spool_deliver(const struct brief *brief, int which, struct errmsg *err)
{
    const struct stream *stream = &brief->streams[which];
    char kept[PATH_MAX];
    int cause;

    if (!stream->spool || access(stream->spool, F_OK) < 0)
        return 0;
    cause = copy_spool(stream, stream->path);
    if (!cause) {
        unlink(stream->spool);
        return 0;
    }
    spool_name_kept_file(brief, which, kept);
    if (copy_spool(stream, kept) == 0) {
        unlink(stream->spool);
    } else {
        unlink(kept);
        snprintf(kept, sizeof kept, "%s:%s", brief->node, stream->spool);
    }
    return errmsg_set(err, STATUS_FAILED, "cannot deliver %.300s: %s; it is kept as %.300s",
                      stream->path, strerror(cause), kept);
}
