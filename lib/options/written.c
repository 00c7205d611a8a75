#include "lib/options/written.h"

#include "lib/options/split.h"
#include "lib/request/list.h"
#include "lib/util/text.h"

#include <string.h>

enum { MAX_OPTIONS = 10000, MAX_DIRECTIVE_TEXT = 1 << 20 };

int written_add(struct pool *pool, struct written_options *written, enum option_id id,
                const char *value, struct origin origin, struct errmsg *err)
{
    struct written_option *option;

    if (++written->count > MAX_OPTIONS)
        return errmsg_set(err, STATUS_EXCEEDS, "more than the limit of %d options; give fewer",
                          MAX_OPTIONS);
    option = pool_array(pool, 1, sizeof *option);
    if (!option || !value)
        return errmsg_nomem(err);
    *option = (struct written_option){.id = id, .value = value, .origin = origin};
    if (written->last)
        written->last->next = option;
    else
        written->first = option;
    written->last = option;
    return 0;
}

const char *written_find(const struct written_options *written, enum option_id id)
{
    const char *value = NULL;

    for (const struct written_option *option = written->first; option; option = option->next)
        if (option->id == id)
            value = option->value;
    return value;
}

/* Not getopt(): that keeps its state in globals, and the controller reads scripts in many threads.
 */
struct scanner {
    struct pool *pool;
    const char *const *at, *const *end;
    struct origin origin;
};

#define PAIR_SEPARATORS ",:=+"

static const char *separators_of(enum option_id id)
{
    if (option_is(id, OPTION_PAIRS))
        return PAIR_SEPARATORS;
    return option_is(id, OPTION_LIST) ? "," : "";
}

static bool continues_list(const char *value, const char *next, const char *separators)
{
    if (!*value || !*next || *next == '-')
        return false;
    return strchr(separators, value[strlen(value) - 1]) || strchr(separators, *next);
}

/* In a directive nobody quotes a list, so blanks beside its separators do not end it. */
static const char *join_list(struct scanner *scanner, const char *value, const char *separators)
{
    struct builder list = {0};

    builder_add(&list, value, strlen(value));
    while (scanner->at < scanner->end && continues_list(value, *scanner->at, separators)) {
        value = *scanner->at++;
        builder_add(&list, value, strlen(value));
    }
    return builder_finish(&list, scanner->pool);
}

/* The value is the rest of the option's word, or else the next word. NULL on failure. */
static const char *take_value(struct scanner *scanner, const char *letter, const char *separators,
                              struct errmsg *err)
{
    const char *value = letter + 1;

    if (!*value && scanner->at == scanner->end) {
        errmsg_set(err, STATUS_USAGE, "-%c: a value must follow it; add one or remove the option",
                   *letter);
        return NULL;
    }
    if (!*value)
        value = *scanner->at++;
    if (scanner->origin.kind == ORIGIN_DIRECTIVE)
        value = join_list(scanner, value, separators);
    if (!value)
        errmsg_nomem(err);
    return value;
}

static int add_attribute(struct scanner *scanner, char *item, struct written_options *written,
                         struct errmsg *err)
{
    const char *value = list_value(item);
    int id = option_find_attribute(item, err);

    if (id < 0)
        return -1;
    if (!value)
        return errmsg_set(err, STATUS_USAGE, "-W: '%.80s' has no value; write NAME=VALUE", item);
    return written_add(scanner->pool, written, id, value, scanner->origin, err);
}

/* A comma starts the next attribute only before "NAME=", as a dependency has commas of its own. */
static char *end_of_attribute(char *item)
{
    for (char *comma = strchr(item, ','); comma; comma = strchr(comma + 1, ',')) {
        const char *next = comma + 1 + strspn(comma + 1, TEXT_BLANKS);

        if (next[text_identifier(next)] == '=')
            return comma;
    }
    return NULL;
}

/* Each attribute of -W becomes an option of its own. */
static int read_attributes(struct scanner *scanner, const char *letter,
                           struct written_options *written, struct errmsg *err)
{
    const char *value = take_value(scanner, letter, PAIR_SEPARATORS, err);
    char *item;

    if (!value)
        return -1;
    item = pool_strdup(scanner->pool, value);
    if (!item)
        return errmsg_nomem(err);
    for (char *end = end_of_attribute(item); end; end = end_of_attribute(item)) {
        *end = '\0';
        if (add_attribute(scanner, text_trim(item), written, err) < 0)
            return -1;
        item = end + 1;
    }
    return add_attribute(scanner, text_trim(item), written, err);
}

static bool is_dependency(const char *item)
{
    item += strspn(item, TEXT_BLANKS);
    return strncasecmp(item, "depend=", strlen("depend=")) == 0;
}

/* Moab takes -W depend= among the resources too. */
static int add_resources(struct scanner *scanner, const char *value,
                         struct written_options *written, struct errmsg *err)
{
    char *item;

    if (!strcasestr(value, "depend="))
        return written_add(scanner->pool, written, OPT_RESOURCES, value, scanner->origin, err);
    item = pool_strdup(scanner->pool, value);
    if (!item)
        return errmsg_nomem(err);
    while (item) {
        char *end = end_of_attribute(item);
        int result;

        if (end)
            *end++ = '\0';
        if (is_dependency(item))
            result = add_attribute(scanner, text_trim(item), written, err);
        else
            result = written_add(scanner->pool, written, OPT_RESOURCES, item, scanner->origin, err);
        if (result < 0)
            return -1;
        item = end;
    }
    return 0;
}

/* One word may hold several options that take no value, and then one that does. */
static int read_options(struct scanner *scanner, const char *word, struct written_options *written,
                        struct errmsg *err)
{
    for (const char *letter = word + 1; *letter; letter++) {
        int id = option_find(*letter);

        if (*letter == 'W')
            return read_attributes(scanner, letter, written, err);
        if (id < 0)
            return errmsg_set(err, STATUS_USAGE,
                              "%.80s: unknown option; qsub --help lists the options", word);
        if (option_takes_value(id)) {
            const char *value = take_value(scanner, letter, separators_of(id), err);

            if (!value)
                return -1;
            if (id == OPT_RESOURCES)
                return add_resources(scanner, value, written, err);
            return written_add(scanner->pool, written, id, value, scanner->origin, err);
        }
        if (written_add(scanner->pool, written, id, "", scanner->origin, err) < 0)
            return -1;
    }
    return 0;
}

static int add_operand(struct scanner *scanner, const char *word, struct written_options *written,
                       struct errmsg *err)
{
    return words_add(&written->operands, scanner->pool, word) < 0 ? errmsg_nomem(err) : 0;
}

static int read_operand(struct scanner *scanner, const char *word, struct written_options *written,
                        struct errmsg *err)
{
    if (text_after(word, "\xe2\x80\x93") || text_after(word, "\xe2\x80\x94") ||
        text_after(word, "\xe2\x88\x92"))
        return errmsg_set(err, STATUS_USAGE,
                          "'%.80s' starts with a typographic dash; type it again with '-'", word);
    if (scanner->origin.kind == ORIGIN_DIRECTIVE)
        return errmsg_set(err, STATUS_USAGE,
                          "'%.80s' is not an option or its value; quote a value that has blanks, "
                          "put ',' between resources, or start a comment with '#'",
                          word);
    return add_operand(scanner, word, written, err);
}

static int scan(struct scanner *scanner, struct written_options *written, struct errmsg *err)
{
    bool options_ended = false;
    int result = 0;

    while (result == 0 && scanner->at < scanner->end) {
        const char *word = *scanner->at++;

        if (options_ended && scanner->origin.kind != ORIGIN_DIRECTIVE) {
            result = add_operand(scanner, word, written, err);
        } else if (options_ended || word[0] != '-' || !word[1]) {
            result = read_operand(scanner, word, written, err);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
            written->after_dashes = written->operands.count == 0;
        } else {
            result = read_options(scanner, word, written, err);
        }
    }
    return result;
}

int written_from_command(struct pool *pool, const char *const *words, size_t count,
                         struct written_options *written, struct errmsg *err)
{
    if (count == 0)
        return 0;
    return scan(&(struct scanner){pool, words, words + count, {ORIGIN_OPTION, 0}}, written, err);
}

static int read_directive(struct pool *pool, struct script_cursor *cursor, const char *prefix,
                          struct words *words, struct written_options *written, struct errmsg *err)
{
    struct origin origin = {ORIGIN_DIRECTIVE, cursor->line};
    const char *spelt = cursor->at - strlen(prefix);
    size_t first = words->count;

    /* Torque takes "#pbs -l" for a comment, and its writer may or may not have known. */
    if (!text_after(spelt, prefix)) {
        if (cursor->at[strspn(cursor->at, TEXT_BLANKS)] == '-')
            return errmsg_set(err, STATUS_USAGE,
                              "Torque takes %.*s for a comment; write %s to use the line, or start "
                              "it with ## to leave it out",
                              (int)strlen(prefix), spelt, prefix);
        cursor->at = strchrnul(cursor->at, '\n');
        return 0;
    }
    if (split_directive(pool, cursor, prefix, words, err) < 0)
        return -1;
    if (words->count == first)
        return 0;
    return scan(&(struct scanner){pool, words->item + first, words->item + words->count, origin},
                written, err);
}

int written_from_script(struct pool *pool, const char *script, const char *prefix,
                        struct written_options *written, struct errmsg *err)
{
    struct script_cursor cursor = {.at = script, .line = 1};
    struct words words = {0};

    while (*prefix && script_next_directive(&cursor, prefix, false)) {
        written->fault_line = cursor.line;
        if (strchrnul(cursor.at, '\n') - script > MAX_DIRECTIVE_TEXT)
            return errmsg_set(
                err, STATUS_EXCEEDS,
                "the directives end past the limit of %d bytes; shorten the top of the script",
                MAX_DIRECTIVE_TEXT);
        if (read_directive(pool, &cursor, prefix, &words, written, err) < 0)
            return -1;
    }
    written->fault_line = 0;
    return 0;
}
