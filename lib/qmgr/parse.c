#include "lib/qmgr/qmgr.h"

#include "lib/util/text.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

#define NAME_CHARACTERS TEXT_LETTERS TEXT_DIGITS "_-."
#define LINE_ENDS "\r\n"

struct keyword {
    const char *word;
    int meaning;
};

/* A word may be cut short, and then stands for the first that starts so. */
static const struct keyword verbs[] = {
    {"create", QMGR_CREATE}, {"delete", QMGR_DELETE}, {"set", QMGR_SET},   {"unset", QMGR_UNSET},
    {"list", QMGR_LIST},     {"print", QMGR_PRINT},   {"help", QMGR_HELP}, {"?", QMGR_HELP},
    {"quit", QMGR_QUIT},     {"exit", QMGR_QUIT},     {NULL, -1}};
static const struct keyword objects[] = {{"servers", QMGR_SERVER},     {"queues", QMGR_QUEUE},
                                         {"nodes", QMGR_NODE},         {"sched", QMGR_SCHEDULER},
                                         {"hooks", QMGR_HOOK},         {"pbshooks", QMGR_HOOK},
                                         {"resources", QMGR_RESOURCE}, {NULL, -1}};

struct reader {
    struct pool *pool;
    const char *at;
    unsigned line;
    struct errmsg *err;
};

static size_t line_end_length(const char *at)
{
    if (at[0] == '\r' && at[1] == '\n')
        return 2;
    return at[0] == '\r' || at[0] == '\n' ? 1 : 0;
}

/* The length of a backslash that continues the line, with the line's end; otherwise 0. */
static size_t continuation_length(const char *at)
{
    size_t before_end, end;

    if (*at != '\\')
        return 0;
    before_end = 1 + strspn(at + 1, TEXT_BLANKS);
    end = line_end_length(at + before_end);
    return end ? before_end + end : 0;
}

static void skip_blanks(struct reader *reader)
{
    reader->at += strspn(reader->at, TEXT_BLANKS);
    while (continuation_length(reader->at)) {
        reader->at += continuation_length(reader->at);
        reader->at += strspn(reader->at, TEXT_BLANKS);
        reader->line++;
    }
}

static void skip_line(struct reader *reader)
{
    reader->at += strcspn(reader->at, LINE_ENDS);
    reader->at += line_end_length(reader->at);
    reader->line++;
}

/* Whether the command ends here. strchr() also finds the NUL that ends the text. */
static bool at_end(struct reader *reader)
{
    skip_blanks(reader);
    return strchr(";#" LINE_ENDS, *reader->at) != NULL;
}

static bool take_comma(struct reader *reader)
{
    skip_blanks(reader);
    if (*reader->at != ',')
        return false;
    reader->at++;
    skip_blanks(reader);
    return true;
}

static int expected(const struct reader *reader, const char *what)
{
    int length = (int)strcspn(reader->at, LINE_ENDS);

    if (length == 0)
        return errmsg_set(reader->err, STATUS_USAGE,
                          "Syntax error: expected %s at the end of the line; see qmgr --help",
                          what);
    return errmsg_set(reader->err, STATUS_USAGE,
                      "Syntax error: expected %s at \"%.*s\"; see qmgr --help", what,
                      MIN(length, 60), reader->at);
}

/* Returns the word's meaning, or -1. */
static int read_keyword(struct reader *reader, const struct keyword *keyword, const char *what)
{
    size_t length;

    skip_blanks(reader);
    length = strcspn(reader->at, TEXT_BLANKS LINE_ENDS ";\\");
    for (; length > 0 && keyword->word; keyword++) {
        if (strncasecmp(reader->at, keyword->word, length) == 0) {
            reader->at += length;
            return keyword->meaning;
        }
    }
    return expected(reader, what);
}

static size_t name_length(const char *at)
{
    size_t length = strspn(at, NAME_CHARACTERS);

    /* In "name-=value", the '-' belongs to the sign. */
    if (length > 0 && text_after(at + length - 1, "-="))
        return length - 1;
    return length;
}

static size_t sign_length(const char *at)
{
    if (text_after(at, "+=") || text_after(at, "-="))
        return 2;
    return *at == '=' ? 1 : 0;
}

static bool starts_assignment(const char *at)
{
    size_t length = name_length(at);

    if (length == 0)
        return false;
    at += length;
    return sign_length(at + strspn(at, TEXT_BLANKS)) > 0;
}

/* A name may end in @server, and "@server" alone stands for all. */
static int read_names(struct reader *reader, struct words *names)
{
    do {
        size_t length = strcspn(reader->at, TEXT_BLANKS LINE_ENDS ",;\\");
        const char *server = memchr(reader->at, '@', length);
        size_t own = server ? (size_t)(server - reader->at) : length;

        if (!length)
            return expected(reader, "a name");
        if (own && words_add(names, reader->pool, pool_strndup(reader->pool, reader->at, own)) < 0)
            return errmsg_nomem(reader->err);
        reader->at += length;
    } while (take_comma(reader));
    return 0;
}

static int read_quoted(struct reader *reader, struct builder *text)
{
    const char stops[] = {*reader->at, '\r', '\n', '\0'};
    size_t length = strcspn(reader->at + 1, stops);

    if (reader->at[1 + length] != *reader->at)
        return expected(reader, "a closing quote");
    builder_add(text, reader->at + 1, length);
    reader->at += length + 2;
    return 0;
}

/* A '#' within a word is part of it, as in nodes = 2#fast. */
static size_t word_length(const char *at)
{
    size_t length = 1;

    while (!strchr(TEXT_BLANKS LINE_ENDS ",;", at[length]) && !continuation_length(at + length))
        length++;
    return length;
}

/* Reads words up to a comma, and joins them with one blank. */
static int read_bare(struct reader *reader, struct builder *text)
{
    char last = '\0';

    while (!at_end(reader) && *reader->at != ',') {
        size_t length = word_length(reader->at);
        /* In "nodes = 2: ppn=4", the second word is no new setting. */
        bool continues_nodespec = last == ':' || last == '+';

        if (last && !continues_nodespec && starts_assignment(reader->at))
            return expected(reader, "a comma between two settings");
        if (last)
            builder_add(text, " ", 1);
        builder_add(text, reader->at, length);
        reader->at += length;
        last = reader->at[-1];
    }
    return last ? 0 : expected(reader, "a value");
}

static int read_item(struct reader *reader, struct builder *text)
{
    skip_blanks(reader);
    if (*reader->at == '"' || *reader->at == '\'')
        return read_quoted(reader, text);
    return read_bare(reader, text);
}

/* Takes a comma that leads to another item of a list, but not one that leads to a setting. */
static bool take_list_comma(struct reader *reader)
{
    struct reader ahead = *reader;

    if (!take_comma(&ahead) || starts_assignment(ahead.at))
        return false;
    *reader = ahead;
    return true;
}

/* Reads what follows the name of a setting in create and set. */
static int read_assignment(struct reader *reader, struct qmgr_change *change)
{
    struct builder text = {0};
    int result;

    skip_blanks(reader);
    if (!sign_length(reader->at))
        return expected(reader, "=, += or -=");
    change->sign = *reader->at;
    reader->at += sign_length(reader->at);
    result = read_item(reader, &text);
    while (result == 0 && take_list_comma(reader)) {
        builder_add(&text, ",", 1);
        result = read_item(reader, &text);
    }
    change->text = builder_finish(&text, reader->pool);
    if (result == 0 && !change->text)
        return errmsg_nomem(reader->err);
    return result;
}

static int read_changes(struct reader *reader, struct qmgr_command *command)
{
    bool takes_values = command->verb == QMGR_SET || command->verb == QMGR_CREATE;
    struct qmgr_change **end = &command->changes;

    do {
        size_t length = name_length(reader->at);
        struct qmgr_change *change;

        if (length == 0 || length > 255)
            return expected(reader, "the name of a setting");
        change = pool_array(reader->pool, 1, sizeof *change);
        if (!change)
            return errmsg_nomem(reader->err);
        change->name = pool_strndup(reader->pool, reader->at, length);
        if (!change->name)
            return errmsg_nomem(reader->err);
        *end = change;
        end = &change->next;
        reader->at += length;
        if (takes_values && read_assignment(reader, change) < 0)
            return -1;
    } while (take_comma(reader));
    return 0;
}

/* The server's name may be left out, and then the first word is a setting. */
static bool has_names(const struct reader *reader, const struct qmgr_command *command)
{
    struct reader ahead = *reader;

    if (at_end(&ahead) || starts_assignment(ahead.at))
        return false;
    if (command->object != QMGR_SERVER && command->object != QMGR_SCHEDULER)
        return true;
    if (*reader->at == '@')
        return true;
    /* The word names the server only if another follows it, with no comma between them. */
    ahead.at += strcspn(ahead.at, TEXT_BLANKS LINE_ENDS ",;");
    return !at_end(&ahead) && *ahead.at != ',';
}

static bool has_settings(struct reader *reader, enum qmgr_verb verb)
{
    if (verb == QMGR_SET || verb == QMGR_UNSET)
        return true; /* or else the error must say that they are missing */
    return verb != QMGR_DELETE && !at_end(reader);
}

static int read_command(struct reader *reader, struct qmgr_command *command)
{
    int verb = read_keyword(reader, verbs, "create, set, unset, delete, list or print");
    int object;

    if (verb < 0)
        return -1;
    command->verb = verb;
    if (verb == QMGR_HELP || verb == QMGR_QUIT) {
        reader->at += strcspn(reader->at, ";" LINE_ENDS);
        return 0;
    }
    object = read_keyword(reader, objects, "server or queue");
    if (object < 0)
        return -1;
    command->object = object;
    skip_blanks(reader);
    if (has_names(reader, command) && read_names(reader, &command->names) < 0)
        return -1;
    if (object == QMGR_QUEUE && qmgr_verb_edits(verb) && !command->names.count)
        return expected(reader, "the name of a queue");
    skip_blanks(reader);
    if (has_settings(reader, verb) && read_changes(reader, command) < 0)
        return -1;
    return at_end(reader) ? 0 : expected(reader, "the end of the command");
}

/* PBS Pro follows "import hook" with the hook's body in base64. That ends at an empty line, or at
 * the next command, which unlike base64 holds a blank. */
static void skip_hook(struct reader *reader)
{
    do
        skip_line(reader);
    while (!at_end(reader) && reader->at[strcspn(reader->at, " " LINE_ENDS)] != ' ');
}

/* Moves to the next command, past comments and what a terminal adds to a pasted session. */
static bool find_command(struct reader *reader)
{
    for (;;) {
        skip_blanks(reader);
        if (*reader->at == '\0')
            return false;
        if (*reader->at == ';')
            reader->at++;
        else if (text_after(reader->at, "Qmgr:"))
            reader->at += strlen("Qmgr:");
        else if (text_after(reader->at, "import hook "))
            skip_hook(reader);
        else if (at_end(reader) || text_after(reader->at, "Max open servers:"))
            skip_line(reader);
        else
            return true;
    }
}

int qmgr_parse(struct pool *pool, const char *text, struct qmgr_command **commands, unsigned *line,
               struct errmsg *err)
{
    struct reader reader = {.pool = pool, .at = text, .line = 1, .err = err};

    for (*commands = NULL; find_command(&reader); commands = &(*commands)->next) {
        *line = reader.line;
        *commands = pool_array(pool, 1, sizeof **commands);
        if (!*commands)
            return errmsg_nomem(err);
        (*commands)->line = reader.line;
        if (read_command(&reader, *commands) < 0)
            return -1;
        if ((*commands)->verb == QMGR_QUIT)
            break;
    }
    return 0;
}
