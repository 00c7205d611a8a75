/* slow_groups.c: preloaded into slurmctld, it keeps a look-up of bob's groups waiting until the
 * file "answer" appears in FOLDER. */
#include <dlfcn.h>
#include <grp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifndef FOLDER
#define FOLDER "."
#endif

enum { LOOK_MICROSECONDS = 50000 };

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
int getgrouplist(const char *user, gid_t group, gid_t *groups, int *count)
{
    int (*real)(const char *, gid_t, gid_t *, int *);

    *(void **)&real = dlsym(RTLD_NEXT, "getgrouplist");
    if (strcmp(user, "bob") == 0) {
        fputs("slow_groups: waiting\n", stderr);
        while (access(FOLDER "/answer", F_OK) != 0)
            usleep(LOOK_MICROSECONDS);
    }
    return real(user, group, groups, count);
}
