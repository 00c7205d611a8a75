#include "lib/options/written.h"

#include "lib/options/split.h"
#include "lib/util/text.h"

#include <string.h>

/* getopt() keeps its state in globals, and the controller reads scripts in many threads. */
#define FLAGS "fhInVxXz"
#define WITH_VALUE "aAbcCdDeFijJkKlLmMNopPqrStTuvwW"

enum { MAX_SETTINGS = 10000, MAX_DIRECTIVE_TEXT = 1 << 20 };

int written_add(struct pool *pool, struct written_options *written, char letter, const char *value,
                struct origin origin, struct errmsg *err)
{
    struct written_option *option;

    if (++written->count > MAX_SETTINGS)
        return errmsg_set(err, STATUS_EXCEEDS, "more than the limit of %d options; give fewer",
                          MAX_SETTINGS);
    option = pool_array(pool, 1, sizeof *option);
    if (!option || !value)
        return errmsg_nomem(err);
    *option = (struct written_option){.letter = letter, .value = value, .origin = origin};
    *(written->last ? &written->last->next : &written->first) = option;
    written->last = option;
    return 0;
}

const char *written_find(const struct written_options *written, char letter)
{
    const char *value = NULL;

    for (const struct written_option *option = written->first; option; option = option->next)
        if (option->letter == letter)
            value = option->value;
    return value;
}

struct scanner {
    struct pool *pool;
    const char *const *at, *const *end;
    struct origin origin;
};

/* In a directive nobody quotes a list, so blanks beside its separators do not end it. */
static const char *join_list(struct scanner *scanner, char letter, const char *value)
{
    const char *separators = strchr("lW", letter) ? ",:=+" : strchr("vMtu", letter) ? "," : "";
    struct builder list = {0};

    builder_add(&list, value, strlen(value));
    for (; scanner->at < scanner->end && *value && **scanner->at && **scanner->at != '-';
         scanner->at++) {
        if (!strchr(separators, value[strlen(value) - 1]) && !strchr(separators, **scanner->at))
            break;
        value = *scanner->at;
        builder_add(&list, value, strlen(value));
    }
    return builder_finish(&list, scanner->pool);
}

static int read_options(struct scanner *scanner, const char *word, struct written_options *written,
                        struct errmsg *err)
{
    const char *letter = word + 1, *value;

    for (; *letter && strchr(FLAGS, *letter); letter++)
        if (written_add(scanner->pool, written, *letter, "", scanner->origin, err) < 0)
            return -1;
    if (!*letter)
        return 0;
    if (!strchr(WITH_VALUE, *letter))
        return errmsg_set(err, STATUS_USAGE, "%.80s: unknown option; qsub --help lists the options",
                          word);
    if (!letter[1] && scanner->at == scanner->end)
        return errmsg_set(err, STATUS_USAGE,
                          "-%c: a value must follow it; add one or remove the option", *letter);
    value = letter[1] ? letter + 1 : *scanner->at++;
    if (scanner->origin.kind == ORIGIN_DIRECTIVE)
        value = join_list(scanner, *letter, value);
    return written_add(scanner->pool, written, *letter, value, scanner->origin, err);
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
    return words_add(&written->operands, scanner->pool, word) < 0 ? errmsg_nomem(err) : 0;
}

static int scan(struct scanner *scanner, struct written_options *written, struct errmsg *err)
{
    bool options_ended = false;

    while (scanner->at < scanner->end) {
        const char *word = *scanner->at++;

        if (!options_ended && strcmp(word, "--") == 0)
            options_ended = true;
        else if (!options_ended && word[0] == '-' && word[1]
                     ? read_options(scanner, word, written, err) < 0
                     : read_operand(scanner, word, written, err) < 0)
            return -1;
    }
    return 0;
}

int written_from_command(struct pool *pool, const char *const *words, size_t count,
                         struct written_options *written, struct errmsg *err)
{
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
    return words->count > first ? scan(&(struct scanner){pool, words->item + first,
                                                         words->item + words->count, origin},
                                       written, err)
                                : 0;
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
