#include "commands/nodespec/import/values.h"

#include "lib/request/list.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Slurm keeps most numbers in 32 bits, and the highest of those stand for "none". */
#define LARGEST_NUMBER 4000000000.0

static __attribute__((format(printf, 3, 0))) void mark(struct old_setting *setting, enum fate fate,
                                                       const char *format, va_list args)
{
    struct builder note = {0};

    builder_vprintf(&note, format, args);
    /* A setting can fall short in more than one way. */
    if (setting && fate == FATE_APPROXIMATED && setting->fate == fate) {
        const char *more = finish(&note);

        if (!strstr(setting->note, more))
            setting->note = command_printf("%s; %s", setting->note, more);
        return;
    }
    old_setting_mark(setting, fate, finish(&note));
}

void carried(struct old_setting *setting, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    mark(setting, FATE_CARRIED, format, args);
    va_end(args);
}

void approximated(struct old_setting *setting, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    mark(setting, FATE_APPROXIMATED, format, args);
    va_end(args);
}

void left(struct old_setting *setting, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    mark(setting, FATE_LEFT, format, args);
    va_end(args);
}

bool unreadable(struct old_setting *setting, const char *wanted)
{
    struct errmsg notice;

    if (setting->fate == FATE_LEFT)
        return false;
    left(setting, "it is not %s; mend the line and import again", wanted);
    errmsg_format(&notice, 0, "%s:%u: %.200s is left: %s", setting->file, setting->line,
                  setting_text(setting), setting->note);
    command_notice(notice.text);
    return false;
}

const char *setting_text(const struct old_setting *setting)
{
    const char *sign = *setting->kind && *setting->key ? "=" : " ";
    struct builder text = {0};

    if (setting->source == OLD_MAUI && *setting->name) {
        builder_printf(&text, "%s[%s]", *setting->kind ? setting->kind : setting->key,
                       setting->name);
    } else {
        builder_join(&text, " ", setting->kind);
        if (*setting->name)
            builder_join(&text, " ", setting->name);
    }
    if (*setting->key && (*setting->kind || !*setting->name))
        builder_join(&text, " ", setting->key);
    if (*setting->value)
        builder_printf(&text, "%s%s", sign, setting->value);
    return finish(&text);
}

bool key_is(const struct old_setting *setting, const char *key)
{
    return setting && strcasecmp(setting->key, key) == 0;
}

bool value_is(const struct old_setting *setting, const char *value)
{
    return setting && strcasecmp(setting->value, value) == 0;
}

bool value_is_unlimited(const struct old_setting *setting)
{
    return value_is(setting, "-1") || value_is(setting, "UNLIMITED") ||
           value_is(setting, "INFINITY");
}

bool is_last_of_kind(const struct old_setting *setting, const char *kind)
{
    return setting && setting->source == OLD_MAUI && !setting->later &&
           strcasecmp(setting->kind, kind) == 0;
}

bool value_count(struct old_setting *setting, uint64_t *count)
{
    uint64_t number;

    if (!setting)
        return false;
    if (!text_number(setting->value, &number) || number > (uint64_t)LARGEST_NUMBER)
        return unreadable(setting, "a whole number up to 4000000000");
    *count = number;
    return true;
}

static bool read_real(const char *text, double *number)
{
    char *end;

    /* strtod() alone would take "nan" and hexadecimal. */
    if (!text_only(text, TEXT_DIGITS "+-."))
        return false;
    *number = strtod(text, &end);
    return !*end && *number >= -LARGEST_NUMBER && *number <= LARGEST_NUMBER;
}

bool value_integer(struct old_setting *setting, long *number)
{
    double real;

    if (!setting)
        return false;
    if (!read_real(setting->value, &real) || real != (double)(long)real)
        return unreadable(setting, "a whole number");
    *number = (long)real;
    return true;
}

bool value_real(struct old_setting *setting, double *number)
{
    double real;

    if (!setting)
        return false;
    if (!read_real(setting->value, &real))
        return unreadable(setting, "a number such as 0.5");
    *number = real;
    return true;
}

bool value_seconds(struct old_setting *setting, uint64_t *seconds)
{
    struct errmsg err;

    if (!setting)
        return false;
    if (duration_parse(setting->value, seconds, &err) < 0)
        return unreadable(setting, "a time such as 1:30:00");
    return true;
}

bool value_flag(struct old_setting *setting, bool *flag)
{
    if (!setting)
        return false;
    return old_flag(setting->value, flag) || unreadable(setting, "true or false");
}

bool value_path(struct old_setting *setting)
{
    if (!setting)
        return false;
    return is_plain_path(setting->value) ||
           unreadable(setting, "an absolute path of letters, digits and _-.+/");
}

struct words value_items(const struct old_setting *setting, const char *separators)
{
    struct words lines = {0}, items = {0};

    for (; setting; setting = old_setting_before(setting))
        command_add(&lines, setting->value);
    while (lines.count > 0) {
        char *rest = command_printf("%s", lines.item[--lines.count]), *item;

        while ((item = list_next(&rest, separators)))
            if (*item)
                command_add(&items, item);
    }
    return items;
}

struct words value_names(struct old_setting *setting)
{
    struct words items = value_items(setting, ",:" TEXT_BLANKS), names = {0};

    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.item[i] + strspn(items.item[i], "&^");
        size_t length = strlen(item);
        const char *name;

        /* These say how lists combine, or whether a job is drawn to a reservation. */
        while (length > 0 && strchr("&^*+-=", item[length - 1]))
            length--;
        name = command_printf("%.*s", (int)length, item);
        if (!is_plain_name(name)) {
            approximated(setting, "\"%.80s\" is no plain name, and is left out", items.item[i]);
            continue;
        }
        if (strpbrk(items.item[i], "&^*"))
            approximated(setting,
                         "the marks &, ^ and * have no effect: being on any list is enough");
        add_once(&names, name);
    }
    return names;
}

bool is_plain_name(const char *text)
{
    return text_is_name(text) && *text != '-';
}

bool is_plain_path(const char *text)
{
    return *text == '/' && text_only(text, TEXT_LETTERS TEXT_DIGITS "_-.+/");
}

const char *lower_case(const char *text)
{
    char *copy = command_printf("%s", text);

    for (char *c = copy; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return copy;
}
