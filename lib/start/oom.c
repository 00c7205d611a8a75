#include "lib/start/oom.h"

#include "lib/util/text.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FILE_MAX_TEXT = 512 };

static void read_text(int fd, char text[FILE_MAX_TEXT])
{
    ssize_t length = pread(fd, text, FILE_MAX_TEXT - 1, 0);

    text[length > 0 ? length : 0] = '\0';
}

/* Any cgroup but a step's is shared with other jobs. */
static int open_cgroup_of_task(void)
{
    char line[PATH_MAX] = "", path[2 * PATH_MAX];
    FILE *stream = fopen("/proc/self/cgroup", "re");
    const char *name = NULL;

    if (!stream)
        return -1;
    while (!name && fgets(line, sizeof line, stream))
        name = text_after(line, "0::");
    fclose(stream);
    if (!name || !strstr(name, "/step_"))
        return -1;
    snprintf(path, sizeof path, "/sys/fs/cgroup%.*s", (int)strcspn(name, "\n"), name);
    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* Slurm sets the limit one level above the tasks. Where there is none, the file says "max". */
static bool has_limit(int cgroup)
{
    int fd = openat(cgroup, "../memory.max", O_RDONLY | O_CLOEXEC);
    char text[FILE_MAX_TEXT];

    if (fd < 0)
        return false;
    read_text(fd, text);
    close(fd);
    return strspn(text, TEXT_DIGITS) > 0;
}

int oom_open(void)
{
    int cgroup = open_cgroup_of_task(), count = -1;

    if (cgroup < 0)
        return -1;
    if (has_limit(cgroup))
        count = openat(cgroup, "memory.events", O_RDONLY | O_CLOEXEC);
    close(cgroup);
    return count;
}

bool oom_has_killed(int count)
{
    static const char key[] = "\noom_kill ";
    char text[FILE_MAX_TEXT];
    const char *line;

    if (count < 0)
        return false;
    read_text(count, text);
    line = strstr(text, key);
    return line && line[strlen(key)] != '0';
}
