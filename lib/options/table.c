#include "lib/options/table.h"

#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <string.h>
#include <sys/param.h>

enum { HELP_COLUMN = 25 };

static const struct {
    const char *spelling, *value, *help, *refusal;
    unsigned flags;
} table[OPT_COUNT] = {
#define OPTION(id, spelling, value, flags, reader, help) {spelling, value, help, NULL, flags},
#define REFUSED(id, spelling, why) {spelling, "VALUE", NULL, why, 0},
#include "lib/options/table.def"
};

/* NULL for an option that has a letter of its own. */
static const char *attribute_of(enum option_id id)
{
    return text_after(table[id].spelling, "-W ");
}

const char *option_spelling(enum option_id id)
{
    return table[id].spelling;
}

bool option_is(enum option_id id, unsigned flags)
{
    return (table[id].flags & flags) != 0;
}

bool option_takes_value(enum option_id id)
{
    return table[id].value != NULL;
}

bool option_is_attribute(enum option_id id)
{
    return attribute_of(id) != NULL;
}

const char *option_refusal(enum option_id id)
{
    return table[id].refusal;
}

int option_find(char letter)
{
    for (int id = 0; id < OPT_COUNT; id++)
        if (table[id].spelling[1] == letter && !option_is_attribute(id))
            return id;
    return -1;
}

int option_find_attribute(const char *name, struct errmsg *err)
{
    struct nearest nearest = {.word = name};

    for (int id = 0; id < OPT_COUNT; id++) {
        if (!option_is_attribute(id))
            continue;
        if (strcasecmp(name, attribute_of(id)) == 0)
            return id;
        nearest_offer(&nearest, attribute_of(id));
    }
    return errmsg_set(err, STATUS_USAGE,
                      "-W: '%.80s' cannot be honoured%s; qsub --help lists what -W takes", name,
                      nearest.hint);
}

static void add_help(struct builder *lines, enum option_id id)
{
    size_t start = lines->length;
    int width;

    builder_printf(lines, "  %s", table[id].spelling);
    if (table[id].value)
        builder_printf(lines, "%c%s", option_is_attribute(id) ? '=' : ' ', table[id].value);
    width = (int)(lines->length - start);
    builder_printf(lines, "%*s%s\n", MAX(HELP_COLUMN - width, 2), "", table[id].help);
}

char *option_help(struct pool *pool, unsigned flags)
{
    struct builder lines = {0};

    for (int id = 0; id < OPT_COUNT; id++)
        if (table[id].help && (!flags || option_is(id, flags)))
            add_help(&lines, id);
    return builder_finish(&lines, pool);
}
