#include "lib/oldsite/maui.h"

#include "lib/oldsite/lines.h"
#include "lib/request/list.h"
#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <string.h>
#include <strings.h>

/* A second line with one of these keys adds to the first. */
static bool accumulates(const char *key)
{
    static const char *const keys[] = {"USERLIST", "GROUPLIST", "ACCOUNTLIST", "CLASSLIST",
                                       "QOSLIST",  "FEATURES",  "QFLAGS",      "FLAGS",
                                       "JOBFLAGS", "GRES",      "MEMBERULIST"};

    for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
        if (strcasecmp(key, keys[i]) == 0)
            return true;
    return false;
}

static int add(struct old_settings *settings, struct old_setting setting, struct errmsg *err)
{
    return old_settings_add(settings, setting, err) ? 0 : -1;
}

static int add_pairs(struct old_settings *settings, struct old_setting setting, char *rest,
                     struct errmsg *err)
{
    char *word = old_next_word(&rest);

    /* A line with no pairs still says that the user, or the class, exists. */
    if (!word)
        return add(settings, setting, err);
    for (; word; word = old_next_word(&rest)) {
        size_t length;

        setting.key = word;
        setting.value = list_value(word);
        setting.adds = accumulates(word);
        length = strlen(word);
        if (length > 1 && word[length - 1] == '+') {
            word[length - 1] = '\0';
            setting.adds = true;
        }
        if (add(settings, setting, err) < 0)
            return -1;
    }
    return 0;
}

static bool takes_pairs(const char *parameter)
{
    size_t length = strlen(parameter);

    return length > 3 && strcasecmp(parameter + length - 3, "CFG") == 0;
}

static int parse_line(struct old_settings *settings, struct old_setting setting, char *text,
                      struct errmsg *err)
{
    char *end = text + strcspn(text, TEXT_BLANKS "[=");
    char *rest = end + strspn(end, TEXT_BLANKS);

    if (*rest == '[') {
        char *close = strchr(rest, ']');

        if (!close)
            return errmsg_set(err, STATUS_BAD_VALUE, "\"%.80s\" has a [ that is not closed; add ]",
                              text);
        *close = '\0';
        setting.name = text_trim(rest + 1);
        rest = close + 1;
    }
    rest += strspn(rest, TEXT_BLANKS "=");
    *end = '\0';
    if (takes_pairs(text)) {
        setting.kind = text;
        return add_pairs(settings, setting, rest, err);
    }
    setting.key = text;
    setting.value = rest;
    if (setting.name && strncasecmp(text, "SR", 2) == 0) {
        setting.kind = "SRCFG";
        setting.key = strcasecmp(text, "SRFEATURES") == 0 ? "NODEFEATURES" : text + 2;
    }
    return add(settings, setting, err);
}

/* Joins the lines that a backslash continues, without their comments. */
static char *whole_line(struct old_lines *lines, char *line, struct errmsg *err)
{
    struct builder whole = {0};
    int found = 1;

    while (found > 0) {
        size_t length;

        line[strcspn(line, "#")] = '\0';
        line = text_trim(line);
        length = strlen(line);
        if (length == 0 || line[length - 1] != '\\') {
            builder_add(&whole, line, length);
            break;
        }
        line[length - 1] = ' ';
        builder_add(&whole, line, length);
        found = old_lines_next(lines, &line, err);
    }
    line = builder_finish(&whole, lines->pool);
    if (!line || found < 0) {
        errmsg_nomem(err);
        return NULL;
    }
    return text_trim(line);
}

static int read_line(struct old_settings *settings, struct old_lines *lines, const char *file,
                     char *text, struct errmsg *err)
{
    struct old_setting setting = {.source = OLD_MAUI, .file = file, .line = lines->number};
    const char *included = text_after(text, MAUI_INCLUDE);

    if (included && strspn(included, TEXT_BLANKS)) {
        setting.key = MAUI_INCLUDE;
        setting.value = included + strspn(included, TEXT_BLANKS);
        setting.adds = true;
        return add(settings, setting, err);
    }
    text = whole_line(lines, text, err);
    if (!text)
        return -1;
    return *text ? parse_line(settings, setting, text, err) : 0;
}

int old_maui_parse(struct old_settings *settings, const char *file, const char *text,
                   unsigned *line, struct errmsg *err)
{
    struct old_lines lines = {.pool = settings->pool, .rest = text};
    char *content;
    int found;

    while ((found = old_lines_next(&lines, &content, err)) > 0) {
        *line = lines.number;
        if (read_line(settings, &lines, file, content, err) < 0)
            return -1;
    }
    return found;
}
