#include "commands/common/input.h"

#include "commands/common/command.h"
#include "lib/options/script.h"

#include <errno.h>
#include <string.h>

char *input_slurp(struct pool *pool, FILE *stream, size_t *length, struct errmsg *err)
{
    struct builder content = {0};
    char *text;

    builder_read(&content, stream, SCRIPT_MAX_SIZE);
    if (ferror(stream)) {
        errmsg_set(err, STATUS_FAILED, "cannot read the script: %s; name a text file",
                   strerror(errno));
        builder_discard(&content);
        return NULL;
    }
    *length = content.length;
    if (!(text = builder_finish(&content, pool)))
        errmsg_nomem(err);
    return text;
}

static _Noreturn void fail_at(const struct input *input, unsigned line, struct errmsg *err)
{
    if (line)
        errmsg_prefix(err, "%.200s:%u", input->path ? input->path : "STDIN", line);
    command_fail(err);
}

const char *input_script(const char *path, const char **raw)
{
    FILE *stream = path ? fopen(path, "re") : stdin;
    struct errmsg err;
    size_t length;
    char *text;

    if (!stream)
        command_die(STATUS_FAILED, "%.200s: cannot open the script: %s; check its path", path,
                    strerror(errno));
    text = input_slurp(&command_pool, stream, &length, &err);
    if (text && raw)
        *raw = command_printf("%s", text);
    if (!text || script_clean(text, length, &err) < 0)
        command_die(err.status, "%.200s: %s", path ? path : "STDIN", err.text);
    if (path)
        fclose(stream);
    return text;
}

static const char *default_name(const char *path)
{
    char *name = command_printf("%.*s", REQUEST_MAX_NAME, path ? basename(path) : "STDIN");

    for (char *c = name; *c; c++)
        if ((unsigned char)*c <= ' ' || *c == 0x7f)
            *c = '_';
    return name;
}

void input_read(int argc, char **argv, bool use_stdin, struct input *input)
{
    struct written_options command = {0}, directives = {0};
    const char *prefix;
    struct errmsg err;

    *input = (struct input){0};
    if (written_from_command(&command_pool, (const char *const *)argv + 1, (size_t)argc - 1,
                             &command, &err) < 0)
        command_fail(&err);
    if (command.operands.count > 1)
        command_die(STATUS_USAGE,
                    "'%.80s' follows the script; give the script's arguments with -F, and quote a "
                    "value that has blanks",
                    command.operands.item[1]);
    if (command.operands.count && strcmp(command.operands.item[0], "-") != 0)
        input->path = command.operands.item[0];
    if (command.operands.count || (use_stdin && !written_find(&command, OPT_INTERACTIVE)))
        input->script = input_script(input->path, NULL);
    prefix = written_find(&command, OPT_PREFIX);
    if (input->script &&
        written_from_script(&command_pool, input->script, prefix ? prefix : DIRECTIVE_PREFIX,
                            &directives, &err) < 0)
        fail_at(input, directives.fault_line, &err);
    if (options_read(&command_pool, &directives, &command, time(NULL), &input->options, &err) < 0)
        fail_at(input, input->options.fault_line, &err);
    if (!input->options.request.name)
        input->options.request.name = default_name(input->path);
}
