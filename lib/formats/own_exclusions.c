#include "lib/formats/own_exclusions.h"

#include <string.h>

#define DIVIDER ",,"

char *exclusions_of_owner(struct pool *pool, const char *list)
{
    const char *divider;

    if (!list)
        list = "";
    divider = strstr(list, DIVIDER);
    return pool_strndup(pool, list, divider ? (size_t)(divider - list) : strlen(list));
}

const char *exclusions_of_ours(const char *list)
{
    const char *divider = list ? strstr(list, DIVIDER) : NULL;

    return divider ? divider + strlen(DIVIDER) : "";
}

/* An empty name in the owner's own text, as in "a,,b" or "a,", must not pass for the divider. */
static char *without_empty_names(struct pool *pool, const char *list)
{
    char *tidy = pool_strdup(pool, list ? list : "");
    size_t length = 0;

    if (!tidy)
        return NULL;
    for (const char *at = tidy; *at; at++) {
        bool ends_empty_name = *at == ',' && (at[1] == ',' || at[1] == '\0');

        if (!ends_empty_name)
            tidy[length++] = *at;
    }
    tidy[length] = '\0';
    return tidy;
}

char *exclusions_join(struct pool *pool, const char *owners, const char *ours)
{
    char *tidy = without_empty_names(pool, owners);

    if (!tidy || !ours || !*ours)
        return tidy;
    return pool_printf(pool, "%s" DIVIDER "%s", tidy, ours);
}

const char *exclusions_in_note(const char *comment)
{
    const char *note = comment ? strstr(comment, EXCLUSIONS_NOTE) : NULL;

    return note ? note + strlen(EXCLUSIONS_NOTE) : NULL;
}
