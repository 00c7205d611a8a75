#include "lib/tasks/own_threads.h"

#include "lib/util/builder.h"
#include "lib/util/text.h"
#include "lib/util/words.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_CHARACTERS TEXT_LETTERS TEXT_DIGITS "_"
#define QUOTES "\"'\\"
#define WORD_ENDS " \t\r\n;&|()<>"

enum {
    MAX_PATHS = 96,
    FILE_MAX_SIZE = 8 << 20,
    LINE_MAX_BACK = 4096, /* a line of megabytes is not read again for each mention in it */
};

/* The name follows one of these, and its value comes with no '='. */
static const char *const setting_words[] = {"setenv", "putenv", "setdefault", "-genv", "--genv",
                                            "-env",   "for",    "read",       NULL};
/* Commands in which NAME= is more often a label than a setting. */
static const char *const showing_commands[] = {"echo", "printf", "print", "grep", "sed", NULL};
static const char *const running_commands[] = {".", "source", "sh", "bash", "csh", "tcsh", NULL};
static const char *const start_up_files[] = {
    ".bash_profile", ".bash_login", ".profile", ".bashrc",   ".cshrc",
    ".tcshrc",       ".login",      ".zshenv",  ".zprofile", ".config/fish/config.fish",
};

/* Some characters of a longer text. */
struct excerpt {
    const char *start;
    size_t length;
};

static bool is_in(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_one_of(struct excerpt word, const char *const *list)
{
    for (; *list; list++) {
        if (strlen(*list) == word.length && strncmp(*list, word.start, word.length) == 0)
            return true;
    }
    return false;
}

/* Steps back from at to just after one of some characters. */
static const char *back_to(const char *text, const char *at, const char *ends)
{
    const char *limit = at - MIN(at - text, LINE_MAX_BACK);

    while (at > limit && !is_in(at[-1], ends))
        at--;
    return at;
}

static bool is_in_comment(const char *text, const char *at)
{
    const char *line = back_to(text, at, "\n");

    return line[strspn(line, TEXT_BLANKS)] == '#';
}

static struct excerpt command_around(const char *text, const char *at)
{
    const char *start = back_to(text, at, "\n;&|");

    start += strspn(start, TEXT_BLANKS "({");
    return (struct excerpt){start, strcspn(start, WORD_ENDS)};
}

static struct excerpt word_before(const char *text, const char *at)
{
    const char *start;

    while (at > text && is_in(at[-1], TEXT_BLANKS QUOTES "("))
        at--;
    for (start = at; start > text && is_in(start[-1], NAME_CHARACTERS "-");)
        start--;
    return (struct excerpt){start, (size_t)(at - start)};
}

/* For NAME=4, ENV["NAME"] = 4 and {"NAME": 4}. Returns where the value starts, or NULL. */
static const char *assigned_value(const char *after)
{
    const char *sign = after + strspn(after, QUOTES "]}" TEXT_BLANKS);

    if (*sign == '=' && sign[1] != '=')
        return sign + 1;
    if (*sign == ':' && is_in(*after, QUOTES))
        return sign + 1;
    return NULL;
}

static bool hands_on_old_value(const char *value)
{
    const char *rest = text_after(value, "$" THREADS_VARIABLE);

    return (rest && !is_in(*rest, NAME_CHARACTERS)) || text_after(value, "${" THREADS_VARIABLE "}");
}

/* Where the value starts that a mention of the name sets, or NULL if it only reads. */
static const char *value_set_at(const char *text, const char *name)
{
    static const char *const fish_set[] = {"set", NULL};
    const char *after = name + strlen(THREADS_VARIABLE), *value = assigned_value(after);
    struct excerpt command = command_around(text, name);

    if (name > text && is_in(name[-1], NAME_CHARACTERS "$?"))
        return NULL;
    if (is_in(*after, NAME_CHARACTERS) || is_in_comment(text, name))
        return NULL;
    if (name - text >= 2 && text_after(name - 2, "${"))
        return text_after(after + strspn(after, ":"), "=");
    if (!value &&
        (is_one_of(word_before(text, name), setting_words) || is_one_of(command, fish_set)))
        value = after;
    if (!value)
        return NULL;
    value += strspn(value, TEXT_BLANKS QUOTES ",");
    if (is_one_of(command, showing_commands) && !is_in(*value, TEXT_DIGITS))
        return NULL;
    return hands_on_old_value(value) ? NULL : value;
}

static uint32_t count_in(const char *value)
{
    const char *fallback = text_after(value, "${" THREADS_VARIABLE ":-");
    unsigned long count;

    if (fallback)
        value = fallback;
    count = is_in(*value, TEXT_DIGITS) ? strtoul(value, NULL, 10) : 0;
    return count ? (uint32_t)MIN(count, OWN_THREADS_UNKNOWN) : OWN_THREADS_UNKNOWN;
}

void own_threads_read(const char *text, struct own_threads *found)
{
    for (const char *at = strstr(text, THREADS_VARIABLE); at;
         at = strstr(at + 1, THREADS_VARIABLE)) {
        const char *value = value_set_at(text, at);

        if (value)
            found->most = MAX(found->most, count_in(value));
    }
}

/* The files to read, each once. */
struct search {
    struct pool pool;
    const char *const *entries;
    size_t count;
    struct words paths;
};

static void add_path(struct search *search, const char *path)
{
    if (path && search->paths.count < MAX_PATHS && !words_has(&search->paths, path))
        words_add(&search->paths, &search->pool, path);
}

static const char *variable(const struct search *search, const char *name)
{
    return name ? text_find_variable(search->entries, search->count, name) : NULL;
}

static void add_path_below(struct search *search, const char *folder_variable, const char *path)
{
    const char *folder = variable(search, folder_variable);

    if (folder)
        add_path(search, pool_printf(&search->pool, "%s/%s", folder, path));
}

/* Only a variable at the path's start is filled in. Which folder the script will be in cannot be
 * known, so the two usual ones are tried. */
static void add_written_path(struct search *search, struct excerpt word)
{
    char *path = pool_array(&search->pool, word.length + 1, 1), *rest;
    size_t length = 0;

    if (!path)
        return;
    for (size_t i = 0; i < word.length; i++) {
        if (!is_in(word.start[i], QUOTES "{}"))
            path[length++] = word.start[i];
    }
    rest = strchr(path, '/');
    if (*path == '/') {
        add_path(search, path);
    } else if (rest && (*path == '$' || *path == '~')) {
        *rest = '\0';
        add_path_below(search, *path == '~' ? "HOME" : path + 1, rest + 1);
    } else {
        add_path_below(search, "PBS_O_WORKDIR", path);
        add_path_below(search, "HOME", path);
    }
}

static bool looks_like_shell_script(struct excerpt word)
{
    while (word.length && is_in(word.start[word.length - 1], QUOTES))
        word.length--;
    return word.length > 3 && text_after(word.start + word.length - 3, ".sh");
}

static void add_named_scripts(struct search *search, const char *text)
{
    struct excerpt word = {text, 0}, previous = word;

    while (search->paths.count < MAX_PATHS) {
        word.start += word.length;
        word.start += strspn(word.start, WORD_ENDS);
        if (!*word.start)
            return;
        word.length = strcspn(word.start, *word.start == '#' ? "\n" : WORD_ENDS);
        if (*word.start != '#' && word.length < PATH_MAX &&
            (is_one_of(previous, running_commands) || looks_like_shell_script(word)))
            add_written_path(search, word);
        previous = word;
    }
}

static void read_file(struct search *search, const char *path, struct own_threads *found)
{
    struct builder text = {0};
    struct stat status;
    FILE *stream;

    /* Opening a named pipe or a device could wait, or do something. */
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size > FILE_MAX_SIZE)
        return;
    stream = fopen(path, "re");
    if (!stream)
        return;
    /* The first byte of a compiled program. */
    if (ungetc(getc(stream), stream) != '\177')
        builder_read(&text, stream, FILE_MAX_SIZE);
    fclose(stream);
    if (text.length) {
        own_threads_read(text.text, found);
        add_named_scripts(search, text.text);
    }
    builder_discard(&text);
}

void own_threads_find(char *const *arguments, size_t argument_count, const char *const *entries,
                      size_t count, struct own_threads *found)
{
    struct search search = {.entries = entries, .count = count};

    for (size_t i = 0; i < argument_count; i++) {
        if (*arguments[i] == '/')
            add_path(&search, arguments[i]);
    }
    for (size_t i = 0; i < ARRAY_SIZE(start_up_files); i++)
        add_path_below(&search, "HOME", start_up_files[i]);
    /* The list grows as it is read. */
    for (size_t i = 0; i < search.paths.count; i++)
        read_file(&search, search.paths.item[i], found);
    pool_release(&search.pool);
}
