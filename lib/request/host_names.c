#include "lib/request/host_names.h"

#include "lib/request/list.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_DIGITS = 9 };

static int malformed(const char *text, struct errmsg *err)
{
    return errmsg_set(err, STATUS_BAD_VALUE,
                      "'%.80s' is not a list of hosts; write it like c1:c3:c[10-19]", text);
}

static int add_name(struct pool *pool, const char *name, struct words *names, struct errmsg *err)
{
    if (name && !text_is_name(name))
        return malformed(name, err);
    if (names->count == HOST_NAMES_MAX)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "more than the limit of %d hosts; ask for the others by a property",
                          HOST_NAMES_MAX);
    return words_add(names, pool, name) < 0 ? errmsg_nomem(err) : 0;
}

static bool read_number(const char *text, uint64_t *number)
{
    return text && strlen(text) <= MAX_DIGITS && text_number(text, number);
}

/* Reads PREFIX[FIRST-LAST]SUFFIX. Every number is as wide as the first, as in c[08-10]. */
static int add_range(struct pool *pool, const char *item, struct words *names, struct errmsg *err)
{
    char *suffix = pool_strdup(pool, item);
    const char *prefix = list_next(&suffix, "[");
    const char *from = list_next(&suffix, "-");
    const char *to = list_next(&suffix, "]");
    uint64_t first, last;

    if (!prefix)
        return errmsg_nomem(err);
    if (!suffix || !read_number(from, &first) || !read_number(to, &last) || first > last)
        return malformed(item, err);
    for (uint64_t number = first; number <= last; number++) {
        const char *name =
            pool_printf(pool, "%s%0*" PRIu64 "%s", prefix, (int)strlen(from), number, suffix);

        if (add_name(pool, name, names, err) < 0)
            return -1;
    }
    return 0;
}

int host_names_parse(struct pool *pool, const char *text, struct words *names, struct errmsg *err)
{
    char *rest = pool_strdup(pool, text), *item;

    if (!rest)
        return errmsg_nomem(err);
    while ((item = list_next(&rest, ":+"))) {
        int result = strchr(item, '[') ? add_range(pool, item, names, err)
                                       : add_name(pool, item, names, err);

        if (result < 0)
            return -1;
    }
    return 0;
}
