#include "lib/options/split.h"

#include "lib/request/pathmap.h"
#include "lib/util/text.h"

#include <string.h>

/* Over all the directives of a script, which the controller reads for plain sbatch. */
enum { SPLIT_MAX_WORDS = 20000 };

struct splitter {
    struct script_cursor *cursor;
    const char *prefix; /* of a directive; NULL for arguments */
    struct builder word;
    char quote;
    bool in_windows_path;
};

static bool at_end(const struct splitter *splitter)
{
    return !*splitter->cursor->at || (splitter->prefix && *splitter->cursor->at == '\n');
}

static size_t blank_length(const char *text)
{
    if (text_after(text, TEXT_NO_BREAK_SPACE))
        return strlen(TEXT_NO_BREAK_SPACE);
    return *text && strchr(TEXT_BLANKS "\n", *text) ? 1 : 0;
}

/* People repeat the prefix on a continuation line, or do not. */
static bool skip_continuation(struct splitter *splitter)
{
    struct script_cursor *cursor = splitter->cursor;
    const char *end = cursor->at + 1, *repeated;

    if (!splitter->prefix || splitter->in_windows_path || *cursor->at != '\\')
        return false;
    end += strspn(end, TEXT_BLANKS);
    if (*end && *end != '\n')
        return false;
    cursor->at = end;
    script_next_line(cursor);
    repeated = text_after(cursor->at + strspn(cursor->at, TEXT_BLANKS), splitter->prefix);
    if (repeated)
        cursor->at = repeated;
    return true;
}

static bool starts_windows_path(const struct splitter *splitter)
{
    const struct builder *word = &splitter->word;
    bool follows_letter = word->length == 2 && word->text[0] == '-'; /* as in -oH:\logs */
    bool starts_value = !word->length || builder_ends_with(word, '=') || follows_letter;

    return starts_value && path_is_windows(splitter->cursor->at);
}

/* The characters that a backslash escapes here. Before any other it stands for itself. */
static const char *escapable(const struct splitter *splitter)
{
    if (splitter->quote == '\'' || splitter->in_windows_path)
        return "";
    if (splitter->quote == '"')
        return "\"$";
    return splitter->prefix ? TEXT_BLANKS "\"'#" : TEXT_BLANKS "\"'$\\";
}

static void read_character(struct splitter *splitter)
{
    const char **at = &splitter->cursor->at;
    char c = *(*at)++;

    if (c == splitter->quote || (!splitter->quote && (c == '"' || c == '\''))) {
        splitter->quote = splitter->quote ? '\0' : c;
        return;
    }
    if (c == '\\' && **at && strchr(escapable(splitter), **at))
        c = *(*at)++;
    else if (c == '$' && !splitter->prefix && splitter->quote != '\'')
        c = SPLIT_DOLLAR;
    builder_add(&splitter->word, &c, 1);
}

static int read_word(struct pool *pool, struct splitter *splitter, struct words *words,
                     struct errmsg *err)
{
    while (!at_end(splitter) && (splitter->quote || !blank_length(splitter->cursor->at))) {
        splitter->in_windows_path |= starts_windows_path(splitter);
        if (!skip_continuation(splitter))
            read_character(splitter);
    }
    splitter->in_windows_path = false;
    if (words_add(words, pool, builder_finish(&splitter->word, pool)) < 0)
        return errmsg_nomem(err);
    if (splitter->quote)
        return errmsg_set(err, STATUS_FAILED, "a %c has no partner; close the quote",
                          splitter->quote);
    if (words->count > SPLIT_MAX_WORDS)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "more than the limit of %d words; give fewer options", SPLIT_MAX_WORDS);
    return 0;
}

static bool starts_comment(const char *text)
{
    return *text == '#' || (text_after(text, "//") && (!text[2] || blank_length(text + 2)));
}

static int split(struct pool *pool, struct splitter *splitter, struct words *words,
                 struct errmsg *err)
{
    struct script_cursor *cursor = splitter->cursor;

    while (!at_end(splitter)) {
        if (blank_length(cursor->at))
            cursor->at += blank_length(cursor->at);
        else if (splitter->prefix && starts_comment(cursor->at))
            cursor->at = strchrnul(cursor->at, '\n');
        else if (!skip_continuation(splitter) && read_word(pool, splitter, words, err) < 0)
            return -1;
    }
    script_next_line(cursor);
    return 0;
}

int split_directive(struct pool *pool, struct script_cursor *cursor, const char *prefix,
                    struct words *words, struct errmsg *err)
{
    return split(pool, &(struct splitter){.cursor = cursor, .prefix = prefix}, words, err);
}

int split_arguments(struct pool *pool, const char *text, struct words *words, struct errmsg *err)
{
    if (strchr(text, SPLIT_DOLLAR))
        return errmsg_set(err, STATUS_USAGE, "the arguments hold a control character; remove it");
    return split(pool, &(struct splitter){.cursor = &(struct script_cursor){.at = text}}, words,
                 err);
}
