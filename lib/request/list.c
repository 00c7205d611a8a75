#include "lib/request/list.h"

#include "lib/util/text.h"

#include <string.h>

#define ALL_OF ":,&"

char *list_next(char **rest, const char *separators)
{
    char *item = strsep(rest, separators);

    return item ? text_trim(item) : NULL;
}

char *list_value(char *item)
{
    char *value = item;
    size_t length;

    list_next(&value, "=");
    if (!value)
        return NULL;
    value = text_trim(value);
    length = strlen(value);
    if (length >= 2 && strchr("\"'", *value) && value[length - 1] == *value) {
        value[length - 1] = '\0';
        value = text_trim(value + 1);
    }
    return value;
}

int list_count(const char *key, const char *text, uint32_t min, uint32_t max, int status,
               uint32_t *count, struct errmsg *err)
{
    uint64_t number;

    if (!text_number(text, &number))
        return errmsg_set(err, status, "%s=%.80s is not a whole number; write it like %s=2", key,
                          text, key);
    if (number < min)
        return errmsg_set(err, status, "%s=%.80s is too few; ask for %u or more", key, text, min);
    if (number > max)
        return errmsg_set(err, STATUS_EXCEEDS, "%s=%.80s is over the limit of %u; ask for less",
                          key, text, max);
    *count = (uint32_t)number;
    return 0;
}

static int add_names(struct pool *pool, const char *text, const char *separators,
                     struct words *names, struct errmsg *err)
{
    char *rest = pool_strdup(pool, text), *name;

    if (!rest)
        return errmsg_nomem(err);
    while ((name = list_next(&rest, separators))) {
        if (!text_is_name(name))
            return errmsg_set(err, STATUS_BAD_VALUE,
                              "'%.80s' is not a name; use letters, digits, '_', '-' and '.', and "
                              "'%c' between names",
                              name, *separators);
        if (words_add(names, pool, name) < 0)
            return errmsg_nomem(err);
    }
    return 0;
}

int list_names(struct pool *pool, const char *text, struct words *names, struct errmsg *err)
{
    return add_names(pool, text, ALL_OF, names, err);
}

bool list_is_choice(const char *text)
{
    return text && strchr(text, '|');
}

int list_choice(struct pool *pool, const char *text, struct words *names, struct errmsg *err)
{
    if (strpbrk(text, ALL_OF))
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "'%.80s' could be read in two ways; give either a|b or a:b, and ask for "
                          "other properties in nodes=",
                          text);
    return add_names(pool, text, "|", names, err);
}
