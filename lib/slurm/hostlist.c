#include "lib/slurm/hostlist.h"

#include "lib/slurm/compat.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_MAX_TEXT = 255, RANGE_MAX_DIGITS = 18 };

/* Moves *text past the number. */
static bool read_number(const char **text, uint64_t *number)
{
    size_t digits = strspn(*text, TEXT_DIGITS);

    if (!digits || digits > RANGE_MAX_DIGITS)
        return false;
    *number = strtoull(*text, NULL, 10);
    *text += digits;
    return true;
}

/* Moves *text past the character, if that comes next. */
static bool skip(const char **text, char character)
{
    if (**text != character)
        return false;
    (*text)++;
    return true;
}

/* The hosts in "1-3,7]", or 0 if it is not of that form. Moves *text past it. */
static uint64_t count_ranges(const char **text)
{
    uint64_t count = 0;

    do {
        uint64_t first, last;

        if (!read_number(text, &first))
            return 0;
        last = first;
        if (skip(text, '-') && (!read_number(text, &last) || last < first))
            return 0;
        count += last - first + 1;
        if (count > HOSTLIST_MAX_HOSTS)
            return 0;
    } while (skip(text, ','));
    return skip(text, ']') ? count : 0;
}

/* The hosts in one item such as "r[1-2]n[1-8]", or 0 if it is malformed or too large. Moves *text
 * to its end. */
static uint64_t count_hosts(const char **text)
{
    uint64_t count = 1;
    size_t length = 0;

    for (; **text && **text != ','; length++) {
        if (skip(text, '['))
            count *= count_ranges(text);
        else if (strchr(TEXT_LETTERS TEXT_DIGITS "_-.", **text))
            (*text)++;
        else
            return 0;
        if (!count || count > HOSTLIST_MAX_HOSTS || length == NAME_MAX_TEXT)
            return 0;
    }
    return length ? count : 0;
}

/* Slurm's parser ends the process on some large lists, so it sees only those that pass this. */
static bool is_bounded(const char *text)
{
    uint64_t total = 0;

    do {
        uint64_t count = count_hosts(&text);

        total += count;
        if (!count || total > HOSTLIST_MAX_HOSTS)
            return false;
    } while (skip(&text, ','));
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
