#include "lib/oldsite/mom_config.h"

#include "lib/oldsite/lines.h"
#include "lib/util/text.h"

#include <string.h>
#include <strings.h>

/* pbs_mom keeps a list of each of these. */
static bool accumulates(const char *key)
{
    static const char *const keys[] = {"$usecp",      "$pbsserver",  "$pbsclient",
                                       "$clienthost", "$restricted", "$varattr"};

    for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
        if (strcasecmp(key, keys[i]) == 0)
            return true;
    return false;
}

int old_mom_parse(struct old_settings *settings, const char *file, const char *text, unsigned *line,
                  struct errmsg *err)
{
    struct old_lines lines = {.pool = settings->pool, .rest = text};
    char *key;
    int found;

    while ((found = old_lines_next(&lines, &key, err)) > 0) {
        struct old_setting setting = {.source = OLD_MOM, .file = file, .line = lines.number};
        char *end;

        *line = lines.number;
        key[strcspn(key, "#")] = '\0';
        if (!*key)
            continue;
        end = key + strcspn(key, TEXT_BLANKS "=");
        setting.value = text_trim(end + strspn(end, TEXT_BLANKS "="));
        *end = '\0';
        setting.key = key;
        setting.adds = accumulates(key);
        if (!old_settings_add(settings, setting, err))
            return -1;
    }
    return found;
}
