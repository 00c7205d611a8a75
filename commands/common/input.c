#include "commands/common/input.h"

#include "commands/common/command.h"
#include "commands/common/site_qsub.h"
#include "lib/options/script.h"
#include "lib/util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    text = builder_finish(&content, pool);
    if (!text)
        errmsg_nomem(err);
    return text;
}

static _Noreturn void fail_at(const struct input *input, unsigned line, struct errmsg *err)
{
    if (line)
        errmsg_prefix(err, "%.200s:%u%s", input->path ? input->path : "STDIN", line,
                      site_qsub_filter() ? " (after the submit filter)" : "");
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

static bool is_text_file(const char *path)
{
    FILE *stream = fopen(path, "re");
    char start[512];
    size_t length;

    if (!stream)
        return false;
    length = fread(start, 1, sizeof start, stream);
    fclose(stream);
    return !memchr(start, '\0', length);
}

/* PBS Pro's "-- PROGRAM ARGUMENT...". To Torque "--" only ends the options, so one word that names
 * a script stays the script. */
static bool names_program(const struct written_options *command)
{
    const struct words *operands = &command->operands;

    if (!command->after_dashes || !operands->count)
        return false;
    if (operands->count > 1)
        return true;
    /* Looking into a pipe would use up the script. */
    if (strcmp(operands->item[0], "-") == 0 || text_after(operands->item[0], "/dev/"))
        return false;
    return !is_text_file(operands->item[0]);
}

static const char *script_for_program(const struct words *words)
{
    const char *program = words->item[0];
    struct builder script = {0};

    /* The job starts in the home folder. */
    if (*program != '/' && strchr(program, '/') && access(program, F_OK) == 0) {
        char *here = command_need(get_current_dir_name());

        program = command_printf("%s/%s", here, program);
        free(here);
    }
    builder_printf(&script, "#!/bin/bash\nexec -- ");
    builder_quote(&script, program);
    for (size_t i = 1; i < words->count; i++) {
        builder_add(&script, " ", 1);
        builder_quote(&script, words->item[i]);
    }
    builder_add(&script, "\n", 1);
    return command_need(builder_finish(&script, &command_pool));
}

static void find_script(const struct written_options *command, bool use_stdin, struct input *input)
{
    const struct words *operands = &command->operands;

    if (names_program(command)) {
        input->script = script_for_program(operands);
        input->is_program = true;
        return;
    }
    if (operands->count > 1)
        command_die(STATUS_USAGE,
                    "'%.80s' follows the script; give the script's arguments with -F, and quote a "
                    "value that has blanks",
                    operands->item[1]);
    if (operands->count && strcmp(operands->item[0], "-") != 0)
        input->path = operands->item[0];
    if (operands->count || (use_stdin && !written_find(command, OPT_INTERACTIVE)))
        input->script = input_script(input->path, NULL);
}

/* Returns the text whose directives count, or NULL. As in Torque, a job with no script goes through
 * the filter too, which may then print directives. */
static const char *apply_filter(char **argv, struct input *input)
{
    struct errmsg err;
    size_t length;
    char *text;

    if (!site_qsub_filter())
        return input->script;
    text = site_qsub_run_filter(input->script ? input->script : "\n", argv, &length);
    if (!input->script) {
        script_clean_lines(text);
        return text;
    }
    if (!length)
        command_die(STATUS_FAILED, "the submit filter printed no script; tell an admin");
    if (script_clean(text, length, &err) < 0)
        command_die(err.status, "after the submit filter: %s", err.text);
    input->script = text;
    return text;
}

static void check_program(const struct input *input)
{
    if (input->options.given[OPT_ARGUMENTS])
        command_die(STATUS_USAGE, "-F: it is for a script; write the arguments after the program");
    if (input->options.given[OPT_INTERACTIVE])
        command_die(STATUS_USAGE, "-I: it runs no program after '--'; give -x and a script");
}

#define MOAB_PREFIX "#MSUB"

void input_read(int argc, char **argv, bool use_stdin, struct input *input)
{
    struct written_options command = {0}, directives = {0};
    struct options *options = &input->options;
    bool is_msub = strcmp(program_invocation_short_name, "msub") == 0;
    const char *prefix, *text;
    struct errmsg err;

    *input = (struct input){0};
    if (written_from_command(&command_pool, (const char *const *)argv + 1, (size_t)argc - 1,
                             &command, &err) < 0)
        command_fail(&err);
    find_script(&command, use_stdin, input);
    text = apply_filter(argv, input);
    prefix = written_find(&command, OPT_PREFIX);
    if (!prefix)
        prefix = DIRECTIVE_PREFIX;
    if (text && written_from_script(&command_pool, text, prefix, &directives, &err) < 0)
        fail_at(input, directives.fault_line, &err);
    if (text && is_msub &&
        written_from_script(&command_pool, text, MOAB_PREFIX, &directives, &err) < 0)
        fail_at(input, directives.fault_line, &err);
    if (options_read(&command_pool, &directives, &command, time(NULL), options, &err) < 0)
        fail_at(input, options->fault_line, &err);
    if (input->is_program)
        check_program(input);
    if (!options->request.name)
        options->request.name = default_name(input->path);
    if (options->rerun == CHOICE_UNSET && site_qsub_settings()->never_reruns)
        options->rerun = CHOICE_NO;
}
