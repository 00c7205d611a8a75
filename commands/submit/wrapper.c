#include "commands/submit/wrapper.h"

#include "commands/common/command.h"
#include "commands/submit/exports.h"
#include "lib/formats/environment.h"
#include "lib/options/split.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

/* 254 is Torque's status for a job that could not be started. */
static const char check_plugin[] =
    "if [ -z \"${" ENV_JOB "-}\" ]; then\n"
    "echo \"nodespec: the SPANK plugin is not loaded on $HOSTNAME, so the job was not run;\" "
    "\"ask an admin to add spank_nodespec.so to plugstack.conf there\" >&2\n"
    "exit 254\n"
    "fi\n";

/* Slurm's copy of this file is the user's own, and Slurm removes it. So the user's script takes its
 * place, once bash has read our lines, which are one block. */
static const char unwrap[] =
    "mapfile -s \"$1\" " ENV_PREFIX "BODY < \"$0\" && command -p chmod u+w \"$0\" &&\n"
    "printf %s \"${" ENV_PREFIX "BODY[@]}\" >| \"$0\" || exit 254\n";

/* csh is a login shell only with no -c, and neither it nor fish has "$@". */
static const char run_in_login_shell[] = "case $SHELL in *csh | */fish)\n"
                                         "export " ENV_PREFIX "COMMAND=$(printf '%q ' \"$@\")\n"
                                         "exec \"$SHELL\" -l <<< \"exec " WRAPPER_SHELL
                                         " -pc 'eval exec \\\"\\$" ENV_PREFIX "COMMAND\\\"'\"\n"
                                         "esac\n"
                                         "exec \"$SHELL\" -l -c 'exec \"$0\" \"$@\"' \"$@\"\n";

static void add(struct builder *lines, const char *text)
{
    builder_add(lines, text, strlen(text));
}

static void add_quoted(struct builder *lines, const char *before, const char *text,
                       const char *after)
{
    add(lines, before);
    builder_quote(lines, text);
    add(lines, after);
}

/* An entry that names this host wins over one that names none. */
static void choose_shell(struct builder *lines, const struct words *shells)
{
    for (int with_host = 0; with_host <= 1; with_host++) {
        for (size_t i = 0; i < shells->count; i++) {
            const char *shell = shells->item[i], *at = strchrnul(shell, '@');

            if ((*at == '@') != with_host)
                continue;
            if (with_host)
                add_quoted(lines, "[ \"${SLURMD_NODENAME%%.*}\" = ",
                           command_printf("%.*s", (int)strcspn(at + 1, "."), at + 1), " ] && ");
            add_quoted(lines, "SHELL=", command_printf("%.*s", (int)(at - shell), shell), "\n");
        }
    }
    add(lines, "[ -x \"$SHELL\" ] || { echo \"nodespec: there is no shell $SHELL on $HOSTNAME; "
               "name another with -S\" >&2; exit 254; }\n");
}

static void begin(struct builder *lines, const struct input *input, const struct places *places)
{
    add(lines, check_plugin);
    builder_printf(lines, "umask %04o\n", input->options.umask);
    if (places->start)
        add_quoted(lines, "cd -- ", places->start, " || exit 254\n");
    else
        add(lines, "cd || exit 254\n");
    add(lines, "unset OLDPWD\n");
    choose_shell(lines, &input->options.shells);
}

/* Under Torque a shell reads -F. Of all that it would do, only $NAME and ${NAME} are done here. */
static void add_argument(struct builder *lines, const char *word)
{
    const char *dollar;

    add(lines, " ");
    while ((dollar = strchr(word, SPLIT_DOLLAR))) {
        bool braces = dollar[1] == '{';
        size_t length = text_identifier(dollar + 1 + braces);
        bool is_name = length && (!braces || dollar[2 + length] == '}');

        builder_quote(lines,
                      command_printf("%.*s%s", (int)(dollar - word), word, is_name ? "" : "$"));
        if (is_name)
            builder_printf(lines, "\"${%.*s}\"", (int)length, dollar + 1 + braces);
        word = dollar + 1 + (is_name ? length + 2 * (size_t)braces : 0);
    }
    builder_quote(lines, word);
}

/* file is already quoted. */
static void run_script(struct builder *lines, const struct input *input, const char *file)
{
    builder_printf(lines, "set -- %s%s", text_after(input->script, "#!") ? "" : "\"$SHELL\" ",
                   file);
    for (size_t i = 0; i < input->options.arguments.count; i++)
        add_argument(lines, input->options.arguments.item[i]);
    add(lines, "\n");
    add(lines, run_in_login_shell);
}

const char *wrapper_batch(const struct input *input, const struct places *places,
                          const struct words *variables)
{
    struct builder lines = {0};
    size_t count = 4; /* the lines around ours */
    const char *ours;

    for (size_t i = 0; i < variables->count; i++)
        if (exports_left_to_script(variables->item[i]))
            add_quoted(&lines, "export ", variables->item[i], "\n");
    begin(&lines, input, places);
    add(&lines, unwrap);
    run_script(&lines, input, "\"$0\"");
    ours = command_need(builder_finish(&lines, &command_pool));
    for (const char *c = ours; *c; c++)
        count += *c == '\n';
    return command_printf("#!" WRAPPER_SHELL " " WRAPPER_SHELL_FLAG
                          "\n{\nset -- %zu\n%s} # qsub's lines end here\n%s",
                          count, ours, input->script);
}

const char *wrapper_interactive(const struct input *input, const struct places *places)
{
    struct builder lines = {0}, file = {0};
    char *path;

    begin(&lines, input, places);
    if (!options_text(&input->options, OPT_RUN_SCRIPT)) {
        add(&lines, "exec -a \"-${SHELL##*/}\" \"$SHELL\"\n");
        return command_need(builder_finish(&lines, &command_pool));
    }
    if (!input->path || !(path = realpath(input->path, NULL)))
        command_die(STATUS_USAGE,
                    "-x: it runs a script in place of the shell; name the script's file");
    builder_quote(&file, path);
    free(path);
    run_script(&lines, input, command_need(builder_finish(&file, &command_pool)));
    return command_need(builder_finish(&lines, &command_pool));
}
