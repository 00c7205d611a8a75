#include "lib/qmgr/qmgr.h"

#include "lib/util/text.h"

#include <string.h>
#include <strings.h>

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
    return at[0] == '\r' && at[1] == '\n' ? 2 : *at && strchr(LINE_ENDS, *at);
}

/* The length of a backslash that continues the line, with the line's end; otherwise 0. */
static size_t continuation_length(const char *at)
{
    size_t blanks = *at == '\\' ? 1 + strspn(at + 1, TEXT_BLANKS) : 0;

    return blanks && line_end_length(at + blanks) ? blanks + line_end_length(at + blanks) : 0;
}

static void skip_blanks(struct reader *reader)
{
    for (;; reader->line++) {
        reader->at += strspn(reader->at, TEXT_BLANKS);
        if (!continuation_length(reader->at))
            return;
        reader->at += continuation_length(reader->at);
    }
}

static void skip_line(struct reader *reader)
{
    reader->at += strcspn(reader->at, LINE_ENDS);
    reader->at += line_end_length(reader->at);
    reader->line++;
}

static bool at_end(struct reader *reader)
{
    skip_blanks(reader);
    return strchr(";#" LINE_ENDS, *reader->at);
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

    return errmsg_set(reader->err, STATUS_USAGE,
                      "Syntax error: expected %s %s%.*s%s; see qmgr --help", what,
                      length ? "at \"" : "at the end of the line", length < 60 ? length : 60,
                      reader->at, length ? "\"" : "");
}

static int read_keyword(struct reader *reader, const struct keyword *keyword, const char *what)
{
    size_t length;

    skip_blanks(reader);
    length = strcspn(reader->at, TEXT_BLANKS LINE_ENDS ";\\");
    while (keyword->word && (!length || strncasecmp(reader->at, keyword->word, length) != 0))
        keyword++;
    if (!keyword->word)
        return expected(reader, what);
    reader->at += length;
    return keyword->meaning;
}

static size_t name_length(const char *at)
{
    size_t length = strspn(at, NAME_CHARACTERS);

    return length - (length && at[length - 1] == '-' && at[length] == '=');
}

static size_t sign_length(const char *at)
{
    return *at == '=' ? 1 : 2 * ((*at == '+' || *at == '-') && at[1] == '=');
}

static bool starts_assignment(const char *at)
{
    size_t length = name_length(at);

    return length && sign_length(at + length + strspn(at + length, TEXT_BLANKS));
}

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
static int read_bare(struct reader *reader, struct builder *text)
{
    const char *last = NULL;

    while (!at_end(reader) && *reader->at != ',') {
        size_t length = 1;

        while (!strchr(TEXT_BLANKS LINE_ENDS ",;", reader->at[length]) &&
               !continuation_length(reader->at + length))
            length++;
        if (last && !strchr(":+", *last) && starts_assignment(reader->at))
            return expected(reader, "a comma between two settings");
        builder_add(text, " ", last != NULL);
        builder_add(text, reader->at, length);
        reader->at += length;
        last = reader->at - 1;
    }
    return last ? 0 : expected(reader, "a value");
}

/* Stops before any comma that leads to the next setting. */
static int read_value(struct reader *reader, struct qmgr_change *change)
{
    struct builder text = {0};
    int result;

    for (;;) {
        struct reader ahead;

        skip_blanks(reader);
        result =
            (*reader->at == '"' || *reader->at == '\'' ? read_quoted : read_bare)(reader, &text);
        ahead = *reader;
        if (result < 0 || !take_comma(&ahead) || starts_assignment(ahead.at))
            break;
        *reader = ahead;
        builder_add(&text, ",", 1);
    }
    change->text = builder_finish(&text, reader->pool);
    return result == 0 && !change->text ? errmsg_nomem(reader->err) : result;
}

static int read_changes(struct reader *reader, struct qmgr_command *command)
{
    struct qmgr_change **end = &command->changes;

    do {
        size_t length = name_length(reader->at);
        struct qmgr_change *change;

        if (!length || length > 255)
            return expected(reader, "the name of a setting");
        change = *end = pool_array(reader->pool, 1, sizeof *change);
        if (!change || !(change->name = pool_strndup(reader->pool, reader->at, length)))
            return errmsg_nomem(reader->err);
        end = &change->next;
        reader->at += length;
        if (command->verb != QMGR_SET && command->verb != QMGR_CREATE)
            continue;
        skip_blanks(reader);
        if (!sign_length(reader->at))
            return expected(reader, "=, += or -=");
        change->sign = *reader->at;
        reader->at += sign_length(reader->at);
        if (read_value(reader, change) < 0)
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
    ahead.at += strcspn(ahead.at, TEXT_BLANKS LINE_ENDS ",;");
    return (!at_end(&ahead) && *ahead.at != ',') || *reader->at == '@';
}

static int read_command(struct reader *reader, struct qmgr_command *command)
{
    int verb = read_keyword(reader, verbs, "create, set, unset, delete, list or print"), object;

    if (verb < 0)
        return -1;
    command->verb = verb;
    if (verb > QMGR_PRINT) {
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
    if (object == QMGR_QUEUE && verb <= QMGR_UNSET && !command->names.count)
        return expected(reader, "the name of a queue");
    if (((!at_end(reader) && verb != QMGR_DELETE) || verb == QMGR_SET || verb == QMGR_UNSET) &&
        read_changes(reader, command) < 0)
        return -1;
    return at_end(reader) ? 0 : expected(reader, "the end of the command");
}

/* Moves to the next command, past comments and what a terminal adds to a pasted session. PBS Pro
 * follows "import hook" with the hook's body, up to an empty line. */
static bool find_command(struct reader *reader)
{
    for (;;) {
        skip_blanks(reader);
        if (*reader->at == ';') {
            reader->at++;
        } else if (text_after(reader->at, "Qmgr:")) {
            reader->at += strlen("Qmgr:");
        } else if (text_after(reader->at, "import hook ")) {
            do
                skip_line(reader);
            while (!at_end(reader) && reader->at[strcspn(reader->at, " " LINE_ENDS)] != ' ');
        } else if (!*reader->at) {
            return false;
        } else if (at_end(reader) || text_after(reader->at, "Max open servers:")) {
            skip_line(reader);
        } else {
            return true;
        }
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
