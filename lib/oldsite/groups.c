#include "lib/oldsite/groups.h"

#include "lib/oldsite/lines.h"
#include "lib/request/list.h"
#include "lib/util/text.h"

#include <string.h>

/* The first four fields of both files. The last is a user's group, or a group's members. */
enum { NAME, PASSWORD, ID, LAST, FIELDS };

static bool read_id(const char *text, uint32_t *id)
{
    uint64_t number;

    if (!text || !text_number(text, &number) || number > UINT32_MAX)
        return false;
    *id = (uint32_t)number;
    return true;
}

static int read_members(struct pool *pool, char *rest, struct words *members, struct errmsg *err)
{
    char *name;

    while ((name = list_next(&rest, ",")))
        if (*name && words_add(members, pool, name) < 0)
            return errmsg_nomem(err);
    return 0;
}

static int read_identity(struct pool *pool, char *rest, bool is_user, struct old_identity *identity,
                         struct errmsg *err)
{
    const char *form = is_user ? "NAME:x:UID:GID:..." : "NAME:x:GID:MEMBER,MEMBER";
    char *field[FIELDS];
    bool is_sound;

    for (size_t i = 0; i < FIELDS; i++)
        field[i] = list_next(&rest, ":");
    identity->name = field[NAME];
    is_sound = *field[NAME] && read_id(field[ID], &identity->id);
    if (is_sound && is_user)
        is_sound = read_id(field[LAST], &identity->group_id);
    else if (is_sound)
        is_sound = !rest || !*rest;
    if (!is_sound)
        return errmsg_set(err, STATUS_BAD_VALUE, "the line is not %s; save it again with getent %s",
                          form, is_user ? "passwd" : "group");
    return is_user ? 0 : read_members(pool, field[LAST], &identity->members, err);
}

static int parse(struct pool *pool, const char *text, bool is_user, struct old_identity **end,
                 unsigned *line, struct errmsg *err)
{
    struct old_lines lines = {.pool = pool, .rest = text};
    char *content;
    int found;

    *end = NULL;
    while ((found = old_lines_next(&lines, &content, err)) > 0) {
        *line = lines.number;
        /* A line that starts with a sign refers to NIS, and names nobody itself. */
        if (!*content || strchr("#+-", *content))
            continue;
        *end = pool_array(pool, 1, sizeof **end);
        if (!*end)
            return errmsg_nomem(err);
        if (read_identity(pool, content, is_user, *end, err) < 0)
            return -1;
        end = &(*end)->next;
    }
    return found;
}

int old_groups_parse(struct pool *pool, const char *text, struct old_identity **groups,
                     unsigned *line, struct errmsg *err)
{
    return parse(pool, text, false, groups, line, err);
}

int old_users_parse(struct pool *pool, const char *text, struct old_identity **users,
                    unsigned *line, struct errmsg *err)
{
    return parse(pool, text, true, users, line, err);
}
