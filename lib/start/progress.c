#include "lib/start/progress.h"

#include <sys/stat.h>
#include <unistd.h>

/* The file's length is the value, which takes no room on a file system that may be full. */

enum progress progress_read(const struct brief *brief)
{
    struct stat status;

    if (!brief->progress || stat(brief->progress, &status) < 0 || status.st_size > PROGRESS_DONE)
        return PROGRESS_NONE;
    return (enum progress)status.st_size;
}

void progress_note(const struct brief *brief, enum progress progress)
{
    /* If this fails, the worst is that an epilogue runs twice or not at all. */
    if (brief->progress && truncate(brief->progress, progress) < 0)
        return;
}
