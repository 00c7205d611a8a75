#include "commands/submit/wrapper.h"

#include "commands/common/command.h"
#include "commands/submit/exports.h"
#include "lib/formats/ending.h"
#include "lib/formats/launch.h"
#include "lib/formats/private_values.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SAY_NO_PLUGIN                                                                              \
    "echo \"nodespec: the SPANK plugin is not loaded on $SLURMD_NODENAME, so the job was not "     \
    "run; ask an admin to add spank_nodespec.so to plugstack.conf there\" >&2\n"

/* Such a node would fail every job in the queue, so the job goes back. Its owner cannot drain a
 * node, but can ask for a feature that the controller refuses, and names in its log. By an array's
 * own id, scontrol would requeue all of its elements. */
#define GO_BACK                                                                                    \
    "trap '' TERM\n"                                                                               \
    "PATH=$PATH:/usr/bin:/usr/local/bin\n"                                                         \
    "id=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}\n"       \
    "'" SLURM_BINDIR "scontrol' requeue \"$id\" 2> /dev/null &&\n"                                 \
    "'" SLURM_BINDIR "scontrol' update \"job=$id\" "                                               \
    "\"features=" NO_SPANK_FEATURE "$SLURMD_NODENAME\" 2> /dev/null\n"

static bool is_listed_shell(const char *path)
{
    bool found = false;

    for (const char *shell = getusershell(); shell && !found; shell = getusershell())
        found = strcmp(shell, path) == 0;
    endusershell();
    return found;
}

/* Torque would type the script's name into an interpreter such as Python, which can only fail. */
static void check_shells(const struct words *shells)
{
    for (size_t i = 0; i < shells->count; i++) {
        const char *entry = shells->item[i];
        const char *path = command_printf("%.*s", (int)strcspn(entry, "@"), entry);

        if (!strstr(basename(path), "sh") && !is_listed_shell(path))
            command_die(STATUS_USAGE,
                        "-S: %.200s is not a login shell; leave -S out, and name that program in "
                        "the script's first line, after #!",
                        path);
    }
}

static struct launch launch_of(const struct input *input, const struct places *places)
{
    const struct options *options = &input->options;

    check_shells(&options->shells);
    return (struct launch){
        .shells = options->shells,
        .arguments = options->arguments,
        .folder = places->start,
        .umask = options->request.attributes.text[ATTR_UMASK],
    };
}

static const char *as_one_line(char *const *arguments)
{
    struct builder line = {0};
    const char *text;

    if (!*arguments)
        return NULL;
    for (; *arguments; arguments++)
        builder_join(&line, " ", *arguments);
    text = command_need(builder_finish(&line, &command_pool));
    return text_make_safe(command_printf("%.*s", ATTRIBUTE_MAX_TEXT, text));
}

const char *wrapper_batch(const struct input *input, const struct places *places,
                          const struct words *variables, char *const *arguments)
{
    struct launch launch = launch_of(input, places);
    const char *text;

    launch.submit_args = as_one_line(arguments);
    for (size_t i = 0; i < variables->count; i++)
        if (exports_left_to_script(variables->item[i]))
            command_add(&launch.exports, variables->item[i]);
    text = command_need(launch_encode(&command_pool, &launch));
    return command_printf(LAUNCH_HEADER "%s\n" SAY_NO_PLUGIN GO_BACK "kill -%d $$\n"
                                        "exit %d " WRAPPER_END "%s",
                          text, ending_signal(ENDING_NOT_LAUNCHED), ENDING_NO_SCRIPT,
                          input->script);
}

static const char *script_to_run(const struct input *input)
{
    char *path = input->path ? realpath(input->path, NULL) : NULL;
    const char *kept;

    if (!path)
        command_die(STATUS_USAGE,
                    "-x: it runs a script in place of the shell; name the script's file");
    kept = command_printf("%s", path);
    free(path);
    return kept;
}

struct words wrapper_interactive(const struct input *input, const struct places *places,
                                 struct words *variables)
{
    struct launch launch = launch_of(input, places);
    const struct request *request = &input->options.request;
    struct words command = {0};
    const char *text;

    if (options_text(&input->options, OPT_RUN_SCRIPT))
        launch.script = script_to_run(input);
    text = command_need(launch_encode(&command_pool, &launch));
    exports_put(variables, command_printf(ENV_LAUNCH "=%s", text));
    /* salloc sends no variables, so the controller cannot add these. */
    if (private_values_list(&request->attributes, &command_pool, variables) < 0)
        command_need(NULL);
    command_add(&command, "/bin/sh");
    command_add(&command, "-c");
    command_add(&command, command_printf(SAY_NO_PLUGIN "exit %d", ENDING_NO_SCRIPT));
    return command;
}
