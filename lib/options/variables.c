#include "lib/options/variables.h"

#include "lib/request/pathmap.h"
#include "lib/util/text.h"

#include <string.h>

/* Open OnDemand puts a backslash before each of these. Before any other, one is part of the value.
 */
#define ESCAPED ", \t!\"#$%&'()*;<=>?[\\]^`{|}~"

/* Quotes count only around a whole value, so that it's and say "hi" need no escape. */
static const char *read_value(const char *at, struct builder *entry)
{
    const char *close = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    bool verbatim = path_is_windows(at);

    if (close && (!close[1] || close[1] == ',')) {
        builder_add(entry, at + 1, (size_t)(close - at - 1));
        return close + 1;
    }
    for (; *at && *at != ','; at++) {
        if (!verbatim && *at == '\\' && at[1] && strchr(ESCAPED, at[1]))
            at++;
        builder_add(entry, at, 1);
    }
    return at;
}

static const char *skip_separators(const char *text)
{
    return text + strspn(text, TEXT_BLANKS ",");
}

int variables_parse(struct pool *pool, const char *text, struct words *entries, struct errmsg *err)
{
    for (const char *at = skip_separators(text); *at; at = skip_separators(at)) {
        size_t length = text_identifier(at);
        const char *after = at + length + strspn(at + length, TEXT_BLANKS);
        struct builder entry = {0};

        if (!length || !strchr("=,", *after))
            return errmsg_set(err, STATUS_BAD_ARGUMENT,
                              "'%.*s' is not NAME or NAME=value; put a value that holds a comma in "
                              "quotes, like \"A='x,y'\"",
                              (int)strnlen(at, 80), at);
        builder_add(&entry, at, length);
        at = after;
        if (*at == '=') {
            builder_add(&entry, "=", 1);
            at = read_value(at + 1, &entry);
        }
        if (words_add(entries, pool, builder_finish(&entry, pool)) < 0)
            return errmsg_nomem(err);
    }
    return 0;
}
