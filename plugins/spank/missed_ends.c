#include "plugins/spank/missed_ends.h"

#include "lib/start/brief.h"
#include "lib/start/jobfiles.h"
#include "lib/start/process.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* Whether the name is that of a job's brief on this host. */
static bool is_brief(const char *folder, const char *name)
{
    char path[PATH_MAX];

    jobfiles_path(folder, (uint32_t)strtoul(name, NULL, 10), JOBFILE_BRIEF, path);
    return strcmp(strrchr(path, '/') + 1, name) == 0;
}

void missed_ends_finish(const char *folder)
{
    static const char program[] = STARTER_ROOT_PROGRAM;
    DIR *listing = jobfiles_folder_is_safe(folder) ? opendir(folder) : NULL;

    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        const char *argv[] = {program, "end-if-missed", folder, entry->d_name, NULL};
        struct errmsg ignored;

        if (!is_brief(folder, entry->d_name))
            continue;
        /* Each further job would keep slurmd waiting as long. */
        if (process_run(&(struct process){.argv = argv}, &ignored) == MISSED_END_NO_CONTROLLER)
            break;
    }
    closedir(listing);
}
