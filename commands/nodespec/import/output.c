#include "commands/nodespec/import/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void output_check(const char *folder)
{
    DIR *stream = opendir(folder);
    const struct dirent *entry;

    if (!stream && errno == ENOENT)
        return;
    if (!stream)
        command_die(STATUS_FAILED, "%.200s: %s; name a new folder", folder, strerror(errno));
    while ((entry = readdir(stream)))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            command_die(STATUS_FAILED, "%.200s: is not empty; name a new folder", folder);
    closedir(stream);
}

/* made gets each path that did not exist before. */
static bool make_folder(const char *path, struct words *made)
{
    if (mkdir(path, 0755) < 0)
        return errno == EEXIST;
    command_add(made, path);
    return true;
}

static bool write_file(const char *folder, const struct new_file *file, struct words *made)
{
    const char *path = command_printf("%s/%s", folder, file->name);
    const char *parent = command_printf("%.*s", (int)(strrchr(path, '/') - path), path);
    bool is_whole;
    FILE *stream;
    int fd;

    if (!make_folder(parent, made))
        return false;
    fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);
    if (fd < 0)
        return false;
    command_add(made, path);
    stream = command_need(fdopen(fd, "w"));
    is_whole = fwrite(file->content, 1, file->length, stream) == file->length;
    return fclose(stream) == 0 && is_whole;
}

void output_write(const struct site *site, const char *folder)
{
    struct words made = {0};

    for (const struct new_file *file = site->files; file; file = file->next) {
        int cause;

        if (write_file(folder, file, &made))
            continue;
        cause = errno;
        while (made.count > 0)
            remove(made.item[--made.count]);
        command_die(STATUS_FAILED, "%.200s/%s: cannot be written: %s; nothing is kept", folder,
                    file->name, strerror(cause));
    }
}
