#include "lib/request/pathmap.h"

#include "lib/util/text.h"

#include <ctype.h>
#include <string.h>

static bool is_slash(char c)
{
    return c == '\\' || c == '/';
}

static bool is_drive(const char *text)
{
    return isalpha((unsigned char)text[0]) && text[1] == ':';
}

bool path_is_windows(const char *text)
{
    return (is_drive(text) && is_slash(text[2])) ||
           (text_after(text, "\\\\") && isalnum((unsigned char)text[2]));
}

int pathmap_add(struct pathmap *map, struct pool *pool, const char *from, const char *to,
                struct errmsg *err)
{
    if (!path_is_windows(from) && !(is_drive(from) && !from[2]))
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "'%.80s' is not a Windows path; start it like H: or \\\\server\\share",
                          from);
    if (*to != '/')
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "'%.80s' is not a path on the cluster; start it with '/'", to);
    /* to goes first, so that running out of memory leaves no from without one. */
    map->to.count = map->from.count;
    if (words_add(&map->to, pool, pool_strdup(pool, to)) < 0 ||
        words_add(&map->from, pool, pool_strdup(pool, from)) < 0)
        return errmsg_nomem(err);
    return 0;
}

/* How much of path the prefix covers, in whole folders; 0 if it does not match. */
static size_t match(const char *path, const char *prefix)
{
    size_t length = strlen(prefix);

    while (length && is_slash(prefix[length - 1]))
        length--;
    for (size_t i = 0; i < length; i++)
        if (tolower((unsigned char)path[i]) != tolower((unsigned char)prefix[i]) &&
            !(is_slash(path[i]) && is_slash(prefix[i])))
            return 0;
    return !path[length] || is_slash(path[length]) ? length : 0;
}

char *pathmap_apply(const struct pathmap *map, struct pool *pool, const char *path,
                    const char *user, struct errmsg *err)
{
    struct builder mapped = {0};
    const char *to = NULL, *mark;
    size_t longest = 0;
    char *result;

    for (size_t i = 0; i < map->from.count; i++) {
        size_t length = match(path, map->from.item[i]);

        if (length > longest) {
            longest = length;
            to = map->to.item[i];
        }
    }
    if (!to) {
        errmsg_set(err, STATUS_USAGE,
                   "%.200s is a Windows path that the path map in nodespec.lua does not cover; "
                   "give the path on the cluster, or ask an admin to map it",
                   path);
        return NULL;
    }
    for (; (mark = strstr(to, "$USER")); to = mark + strlen("$USER"))
        builder_printf(&mapped, "%.*s%s", (int)(mark - to), to, user);
    builder_add(&mapped, to, strlen(to));
    for (const char *c = path + longest; *c; c++) {
        if (!is_slash(*c))
            builder_add(&mapped, c, 1);
        else if (!builder_ends_with(&mapped, '/'))
            builder_add(&mapped, "/", 1);
    }
    result = builder_finish(&mapped, pool);
    if (!result)
        errmsg_nomem(err);
    return result;
}

void pathmap_to_json(const struct pathmap *map, struct json_work *work, json_object *object)
{
    json_put_words(work, object, "from", &map->from);
    json_put_words(work, object, "to", &map->to);
    json_put_words(work, object, "variables", &map->variables);
}

void pathmap_from_json(struct pathmap *map, struct json_work *work, json_object *object)
{
    map->from = json_get_words(work, object, "from");
    map->to = json_get_words(work, object, "to");
    map->variables = json_get_words(work, object, "variables");
    work->failed |= map->from.count != map->to.count;
}
