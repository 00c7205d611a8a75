#include "lib/oldsite/lines.h"

#include "lib/util/text.h"

#include <string.h>

int old_lines_next(struct old_lines *lines, char **line, struct errmsg *err)
{
    size_t length = strcspn(lines->rest, "\r\n");
    char *copy;

    if (!*lines->rest)
        return 0;
    copy = pool_strndup(lines->pool, lines->rest, length);
    if (!copy)
        return errmsg_nomem(err);
    lines->number++;
    lines->rest += length;
    if (*lines->rest == '\r')
        lines->rest++;
    if (*lines->rest == '\n')
        lines->rest++;
    /* Settings are often pasted from a web page, where these look like blanks. */
    for (char *space = strstr(copy, TEXT_NO_BREAK_SPACE); space;
         space = strstr(space, TEXT_NO_BREAK_SPACE))
        memset(space, ' ', strlen(TEXT_NO_BREAK_SPACE));
    *line = text_trim(copy);
    return 1;
}

/* Whether blanks between the character before them and the text after them lie within a word. */
static bool joins(char before, const char *after)
{
    bool is_pair = memchr(after, '=', strcspn(after, TEXT_BLANKS)) != NULL;

    if (*after == '=' || text_after(after, "+="))
        return true;
    /* In "A= B=1", A has no value. */
    return (before == '=' || before == ',') && !is_pair && *after != '#';
}

char *old_next_word(char **rest)
{
    char *word = *rest + strspn(*rest, TEXT_BLANKS);
    char *from = word, *to = word;
    bool quoted = false;

    if (!*word || *word == '#')
        return NULL;
    while (*from) {
        size_t blanks = quoted ? 0 : strspn(from, TEXT_BLANKS);

        if (blanks && !joins(to[-1], from + blanks))
            break;
        if (*from == '"')
            quoted = !quoted;
        if (blanks)
            from += blanks;
        else
            *to++ = *from++;
    }
    *rest = *from ? from + 1 : from;
    *to = '\0';
    return word;
}
