#include "lib/policy/submitter.h"

#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <sys/mman.h>

/* A group's entry lists all of its members. Only the pages that get used are ever touched. */
enum { ENTRY_BYTES = 16 << 20 };

struct room {
    gid_t groups[NGROUPS_MAX];
    char entry[ENTRY_BYTES];
};

static int look_up(struct pool *pool, uid_t uid, gid_t gid, struct room *room,
                   struct submitter *who)
{
    struct passwd user, *known;
    int count = NGROUPS_MAX;

    if (getpwuid_r(uid, &user, room->entry, ENTRY_BYTES, &known) != 0 || !known)
        return -1;
    *who = (struct submitter){.user = pool_strdup(pool, user.pw_name)};
    if (!who->user || getgrouplist(who->user, gid, room->groups, &count) < 0)
        return -1;
    for (int i = 0; i < count; i++) {
        struct group group, *named = NULL;
        int error = getgrgid_r(room->groups[i], &group, room->entry, ENTRY_BYTES, &named);

        if (error && error != ENOENT && error != ESRCH)
            return -1;
        if (words_add(&who->groups, pool,
                      named ? pool_strdup(pool, group.gr_name)
                            : pool_printf(pool, "%u", (unsigned)room->groups[i])) < 0)
            return -1;
    }
    return 0;
}

int submitter_look_up(struct pool *pool, uid_t uid, gid_t gid, struct submitter *who)
{
    /* Freeing so large a block would make malloc() keep more memory from then on. */
    struct room *room =
        mmap(NULL, sizeof *room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int result;

    if (room == MAP_FAILED)
        return -1;
    result = look_up(pool, uid, gid, room, who);
    munmap(room, sizeof *room);
    return result;
}
