#include "lib/options/output.h"

#include "lib/request/pathmap.h"
#include "lib/util/text.h"

#include <limits.h>
#include <string.h>

/* Letters that Slurm's patterns do not use. */
#define MARK_SERVER "%Z"
#define MARK_QUEUE "%Q"
#define PRO_INDEX "^array_index^"

struct writer {
    struct pool *pool;
    const struct options *options;
    const struct output_context *context;
    struct errmsg *err;
    struct builder pattern;
};

/* Adds text that is to stand for itself: in a pattern, "%%" is a '%'. */
static void add_text(struct builder *pattern, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '%')
            builder_add(pattern, "%", 1);
        builder_add(pattern, text + i, 1);
    }
}

static const char *look_up(const struct writer *writer, const char *name)
{
    const struct output_context *context = writer->context;
    const char *value = text_find_variable(context->variables, context->variable_count, name);

    if (strcmp(name, "PBS_O_WORKDIR") == 0)
        return context->work_folder;
    if (strcmp(name, "PBS_JOBNAME") == 0)
        return context->name;
    if (!value && text_after(name, "PBS_O_"))
        return text_find_variable(context->variables, context->variable_count,
                                  name + strlen("PBS_O_"));
    return value;
}

static int add_variable(struct writer *writer, const char *name)
{
    static const struct {
        const char *name, *plain, *in_array;
    } marks[] = {
        {"PBS_JOBID", "%j." MARK_SERVER, "%A[%a]." MARK_SERVER},
        {"PBS_ARRAYID", NULL, "%a"},
        {"PBS_ARRAY_INDEX", NULL, "%a"},
        {"PBS_QUEUE", MARK_QUEUE, MARK_QUEUE},
        {"PBS_O_SERVER", MARK_SERVER, MARK_SERVER},
        {"HOSTNAME", "%N", "%N"},
    };
    bool array = writer->options->array.size;
    const char *value = look_up(writer, name);

    for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
        if (strcmp(name, marks[i].name) == 0 && (array || marks[i].plain)) {
            builder_printf(&writer->pattern, "%s", array ? marks[i].in_array : marks[i].plain);
            return 0;
        }
    }
    if (!value)
        return errmsg_set(
            writer->err, STATUS_USAGE,
            "$%.80s has no value at submission; give it one with -v, or remove it from the path",
            name);
    add_text(&writer->pattern, value, strnlen(value, PATH_MAX));
    if (array && writer->options->given[OPT_ARRAY] && strcmp(name, "PBS_JOBNAME") == 0)
        builder_printf(&writer->pattern, "-%%a");
    return 0;
}

/* Adds the value of the $NAME or ${NAME} at *path, and moves past it. A '$' before anything else
 * stands for itself. */
static int add_dollar(struct writer *writer, const char **path)
{
    bool braces = text_after(*path, "${") != NULL;
    const char *start = *path + (braces ? 2 : 1), *name;
    size_t length = text_identifier(start);

    if (braces && (!length || start[length] != '}'))
        return errmsg_set(writer->err, STATUS_USAGE,
                          "'%.80s' needs a shell to expand it; write ${NAME} alone", *path);
    *path = start + length + (braces ? 1 : 0);
    if (!length) {
        add_text(&writer->pattern, "$", 1);
        return 0;
    }
    name = pool_strndup(writer->pool, start, length);
    return name ? add_variable(writer, name) : errmsg_nomem(writer->err);
}

static int add_expanded(struct writer *writer, const char *path)
{
    while (*path && writer->pattern.length < PATH_MAX) {
        if (*path == '$') {
            if (add_dollar(writer, &path) < 0)
                return -1;
        } else if (writer->options->array.size && text_after(path, PRO_INDEX)) {
            builder_printf(&writer->pattern, "%%a");
            path += strlen(PRO_INDEX);
        } else {
            add_text(&writer->pattern, path++, 1);
        }
    }
    return 0;
}

/* Puts a folder before a pattern that is not absolute. */
static void anchor(struct writer *writer, const char *folder)
{
    struct builder relative = writer->pattern;

    if (relative.failed || (relative.length && relative.text[0] == '/'))
        return;
    writer->pattern = (struct builder){0};
    add_text(&writer->pattern, folder, strlen(folder));
    builder_printf(&writer->pattern, "%s%s", strcmp(folder, "/") ? "/" : "",
                   relative.length ? relative.text : "");
    builder_discard(&relative);
}

/* The file system is shared, so the host of "host:path" only says that path starts from home. */
static int add_path(struct writer *writer, const char *path)
{
    size_t host = strspn(path, TEXT_LETTERS TEXT_DIGITS "_-.");
    const char *home = look_up(writer, "HOME");
    bool from_home = host && path[host] == ':';

    if (path_is_windows(path))
        return errmsg_set(writer->err, STATUS_USAGE,
                          "%.200s is a Windows path; submit with qsub, which applies the path map",
                          path);
    if (from_home)
        path += host + 1;
    if (*path == '~' && path[1] && path[1] != '/')
        return errmsg_set(writer->err, STATUS_USAGE,
                          "'%.80s' names another user's home; write its full path", path);
    if (*path == '~') {
        path += 1 + strspn(path + 1, "/");
        from_home = true;
    }
    if (add_expanded(writer, path) < 0)
        return -1;
    if (from_home && !home && !(writer->pattern.length && writer->pattern.text[0] == '/'))
        return errmsg_set(writer->err, STATUS_USAGE,
                          "$HOME has no value at submission; write the full path");
    anchor(writer, from_home ? home : writer->context->folder);
    return 0;
}

static bool names_folder(struct writer *writer)
{
    const struct builder *pattern = &writer->pattern;
    bool unknown;
    const char *path;

    if (builder_ends_with(pattern, '/'))
        return true;
    if (!writer->context->is_folder)
        return false;
    path = output_literal(writer->pool, pattern->text, pattern->length, writer->options->array.last,
                          &unknown);
    return path && writer->context->is_folder(path);
}

/* Torque writes job.o12-3, or job-3.o12 for a kept file, and PBS Pro writes job.o12.3. */
static void add_file_name(struct writer *writer, char stream, bool kept)
{
    const char *name = writer->context->name, *slash = strrchr(name, '/');
    struct builder *pattern = &writer->pattern;
    bool array = writer->options->array.size, pro = writer->options->given[OPT_PRO_ARRAY];

    if (slash)
        name = slash + 1;
    if (pattern->length && !builder_ends_with(pattern, '/'))
        builder_add(pattern, "/", 1);
    add_text(pattern, name, strlen(name));
    if (!array)
        builder_printf(pattern, ".%c%%j", stream);
    else if (kept && !pro)
        builder_printf(pattern, "-%%a.%c%%A", stream);
    else
        builder_printf(pattern, ".%c%%A%c%%a", stream, pro ? '.' : '-');
}

static int write_pattern(struct writer *writer, char stream, const char *path)
{
    const struct options *options = writer->options;
    bool kept =
        writer->context->is_folder && (stream == 'o' ? options->keep_output : options->keep_error);
    struct builder *pattern = &writer->pattern;

    if (!kept && !path)
        add_text(pattern, writer->context->work_folder, strlen(writer->context->work_folder));
    else if (add_path(writer, kept ? "~" : path) < 0)
        return -1;
    if (pattern->failed || !pattern->length)
        return errmsg_nomem(writer->err);
    if (kept || !path || names_folder(writer))
        add_file_name(writer, stream, kept);
    else if (options->array.size && strcmp(pattern->text, "/dev/null") != 0 &&
             !(options->given[OPT_PRO_ARRAY] && strstr(pattern->text, "%a")))
        builder_printf(pattern, "%c%%a", options->given[OPT_PRO_ARRAY] ? '.' : '-');
    if (pattern->length >= PATH_MAX - JOBID_TEXT_SIZE)
        return errmsg_set(writer->err, STATUS_USAGE,
                          "the path is over the limit of %d bytes; shorten it",
                          PATH_MAX - JOBID_TEXT_SIZE);
    /* Slurm drops a backslash, and then fills in no job id. */
    if (strchr(pattern->text, '\\'))
        return errmsg_set(
            writer->err, STATUS_USAGE,
            "Slurm cannot write to a path with a backslash (%.200s); use '/' between folders",
            pattern->text);
    return 0;
}

enum option_id output_option(char stream)
{
    return stream == 'o' ? OPT_OUTPUT : OPT_ERROR;
}

char *output_pattern(struct pool *pool, const struct options *options,
                     const struct output_context *context, char stream, const char *path,
                     struct errmsg *err)
{
    struct writer writer = {pool, options, context, err, {0}};
    int result = write_pattern(&writer, stream, path);
    char *pattern = builder_finish(&writer.pattern, pool);

    if (result < 0) {
        errmsg_prefix(err, "-%c", stream);
        return NULL;
    }
    if (!pattern)
        errmsg_nomem(err);
    return pattern;
}

char *output_complete(struct pool *pool, const char *pattern, const char *server, const char *queue)
{
    struct builder complete = {0};

    while (*pattern) {
        /* One mark, or all the text up to the next. */
        size_t length = *pattern == '%' ? strnlen(pattern, 2) : strcspn(pattern, "%");

        if (text_after(pattern, MARK_SERVER))
            add_text(&complete, server, strlen(server));
        else if (text_after(pattern, MARK_QUEUE))
            add_text(&complete, queue, strlen(queue));
        else
            builder_add(&complete, pattern, length);
        pattern += length;
    }
    return builder_finish(&complete, pool);
}

char *output_literal(struct pool *pool, const char *pattern, size_t length, uint32_t index,
                     bool *unknown)
{
    struct builder path = {0};

    *unknown = false;
    for (size_t i = 0; i < length; i++) {
        if (pattern[i] != '%' || pattern[++i] == '%')
            builder_add(&path, pattern + i, 1);
        else if (pattern[i] == 'a')
            builder_printf(&path, "%u", index);
        else
            path.failed = *unknown = true;
    }
    return builder_finish(&path, pool);
}
