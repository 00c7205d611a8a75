#include "lib/slurm/hostlist.h"

#include "lib/slurm/compat.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_MAX_TEXT = 255, RANGE_MAX_DIGITS = 18 };

/* The hosts in "[1-3,7]", or 0 if it is not of that form. Moves *text past it. */
static uint64_t count_ranges(const char **text)
{
    uint64_t count = 0;

    do {
        size_t digits = strspn(++*text, TEXT_DIGITS);
        uint64_t first = strtoull(*text, NULL, 10), last = first;

        if (digits && digits <= RANGE_MAX_DIGITS && (*text += digits)[0] == '-') {
            digits = strspn(++*text, TEXT_DIGITS);
            last = strtoull(*text, NULL, 10);
            *text += digits;
        }
        if (!digits || digits > RANGE_MAX_DIGITS || last < first ||
            (count += last - first + 1) > HOSTLIST_MAX_HOSTS)
            return 0;
    } while (**text == ',');
    return *(*text)++ == ']' ? count : 0;
}

/* Slurm's parser ends the process on some large lists, so it sees only those that pass this. */
static bool is_bounded(const char *text)
{
    uint64_t total = 0;

    do {
        uint64_t count = 1;
        size_t length = 0;

        while (count && count <= HOSTLIST_MAX_HOSTS && *text && *text != ',' &&
               length++ < NAME_MAX_TEXT) {
            if (*text == '[')
                count *= count_ranges(&text);
            else if (!strchr(TEXT_LETTERS TEXT_DIGITS "_-.", *text++))
                count = 0;
        }
        if (!count || !length || length > NAME_MAX_TEXT || (total += count) > HOSTLIST_MAX_HOSTS)
            return false;
    } while (*text++);
    return true;
}

int hostlist_expand(struct pool *pool, const char *text, struct words *hosts, struct errmsg *err)
{
    slurm_hosts list = is_bounded(text) ? slurm_hostlist_create(text) : NULL;
    int result = 0;
    char *name;

    if (!list)
        return errmsg_set(err, STATUS_FAILED, "'%.80s' is not a list of at most %d hosts", text,
                          HOSTLIST_MAX_HOSTS);
    while (result == 0 && (name = slurm_hostlist_shift(list))) {
        result = words_add(hosts, pool, pool_strdup(pool, name));
        free(name);
    }
    slurm_hostlist_destroy(list);
    return result < 0 ? errmsg_nomem(err) : 0;
}

char *hostlist_compress(struct pool *pool, const char *const *hosts, size_t count)
{
    slurm_hosts list = slurm_hostlist_create(NULL);
    char *text, *copy;

    for (size_t i = 0; i < count; i++)
        slurm_hostlist_push_host(list, hosts[i]);
    text = slurm_hostlist_ranged_string_xmalloc(list);
    copy = pool_strdup(pool, text);
    slurm_xfree((void **)&text);
    slurm_hostlist_destroy(list);
    return copy;
}
