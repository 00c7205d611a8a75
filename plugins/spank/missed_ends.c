#include "plugins/spank/missed_ends.h"

#include "lib/start/brief.h"
#include "lib/start/process.h"
#include "plugins/spank/jobfiles.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* Returns the job whose brief on this host has that name, or 0. */
static uint32_t job_of_brief(const char *folder, const char *name, char path[PATH_MAX])
{
    uint32_t job = (uint32_t)strtoul(name, NULL, 10);

    jobfiles_path(folder, job, JOBFILE_BRIEF, path);
    return strcmp(strrchr(path, '/') + 1, name) == 0 ? job : 0;
}

void missed_ends_finish(const char *folder)
{
    static const char program[] = STARTER_ROOT_PROGRAM;
    DIR *listing = jobfiles_folder_is_safe(folder) ? opendir(folder) : NULL;
    char path[PATH_MAX];
    const char *argv[] = {program, "end-if-missed", path, NULL};

    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        uint32_t job = job_of_brief(folder, entry->d_name, path);
        struct errmsg ignored;
        int result;

        if (!job)
            continue;
        result = process_run(&(struct process){.argv = argv}, &ignored);
        if (result == MISSED_END_DONE)
            jobfiles_remove(folder, job);
        /* Each further job would keep slurmd waiting as long. */
        if (result == MISSED_END_NO_CONTROLLER)
            break;
    }
    closedir(listing);
}
