#include "lib/request/staging.h"

#include "lib/util/text.h"

#include <string.h>

/* A user's name may come before the host, as for scp. */
#define HOST_CHARACTERS TEXT_LETTERS TEXT_DIGITS "_-.@"

/* A local path may hold an '@' too, so the one that counts is followed by a host and a ':'. */
static bool split(char *text, struct staged_file *file)
{
    for (char *at = strchr(text, '@'); at; at = strchr(at + 1, '@')) {
        char *colon = at + 1 + strspn(at + 1, HOST_CHARACTERS);

        if (*colon != ':')
            continue;
        /* scp would take a host that starts with '-' for an option. */
        if (at == text || colon == at + 1 || at[1] == '-' || !colon[1])
            return false;
        *at = *colon = '\0';
        *file = (struct staged_file){text, at + 1, colon + 1};
        return true;
    }
    return false;
}

int staging_parse(struct pool *pool, const char *text, struct staged_files *files,
                  struct errmsg *err)
{
    char *rest = pool_strdup(pool, text);
    size_t most = 1;

    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ','))
        most++;
    *files = (struct staged_files){.item = pool_array(pool, most, sizeof *files->item)};
    if (!rest || !files->item)
        return errmsg_nomem(err);
    while (rest) {
        char *entry = text_trim(strsep(&rest, ","));

        if (!split(entry, &files->item[files->count++]))
            return errmsg_set(err, STATUS_USAGE,
                              "'%.200s' names no file to copy; write it like "
                              "/scratch/in@head:/home/ann/in, with the node's path first",
                              entry);
    }
    return 0;
}
