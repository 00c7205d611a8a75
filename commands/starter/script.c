#include "commands/starter/script.h"

#include "commands/common/command.h"
#include "commands/starter/signals.h"
#include "lib/formats/ending.h"
#include "lib/formats/fields.h"
#include "lib/options/split.h"
#include "lib/start/brief.h"
#include "lib/start/process.h"
#include "lib/util/text.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHELL_CANNOT_RUN = 126, SHELL_NOT_FOUND = 127 };

struct call {
    int64_t starter;
    struct words command, arguments;
};

static const struct field table[] = {
    {"starter", FIELD_NUMBER, offsetof(struct call, starter)},
    {"command", FIELD_LIST, offsetof(struct call, command)},
    {"argument", FIELD_LIST, offsetof(struct call, arguments)},
    {0},
};

const char *script_line(pid_t starter, const struct words *command, const struct words *arguments)
{
    struct call call = {starter, *command, *arguments};
    const char *word = command_need(fields_encode(&command_pool, table, &call));

    return command_printf("exec '" STARTER_PROGRAM "' " SCRIPT_OPTION " '%s'\n", word);
}

/* Under Torque a shell reads -F. Of all that it would do, only $NAME and ${NAME} are done here. */
static const char *expand_argument(const char *word)
{
    struct builder result = {0};

    for (const char *dollar = strchr(word, SPLIT_DOLLAR); dollar;
         dollar = strchr(word, SPLIT_DOLLAR)) {
        bool has_braces = dollar[1] == '{';
        const char *name = has_braces ? dollar + 2 : dollar + 1;
        const char *end = name + text_identifier(name), *value;

        builder_add(&result, word, (size_t)(dollar - word));
        if (end == name || (has_braces && *end != '}')) {
            builder_printf(&result, "$");
            word = dollar + 1;
            continue;
        }
        value = getenv(command_printf("%.*s", (int)(end - name), name));
        builder_printf(&result, "%s", value ? value : "");
        word = has_braces ? end + 1 : end;
    }
    builder_printf(&result, "%s", word);
    return command_need(builder_finish(&result, &command_pool));
}

void script_cannot_run(const char *path)
{
    int cause = errno;

    if (cause == ENOENT && access(path, F_OK) == 0)
        command_die(SHELL_CANNOT_RUN,
                    "cannot run the script: the program in its #! line is not on this node; "
                    "correct that line");
    command_die(cause == ENOENT ? SHELL_NOT_FOUND : SHELL_CANNOT_RUN, "cannot run %.300s: %s", path,
                strerror(cause));
}

int script_status(int wait_status)
{
    if (WIFSIGNALED(wait_status))
        return ENDING_SIGNALLED + WTERMSIG(wait_status);
    return WEXITSTATUS(wait_status);
}

static _Noreturn void become_script(pid_t starter, const struct words *argv)
{
    sigqueue(starter, SIGNAL_SCRIPT_BEGAN, (union sigval){0});
    execv(argv->item[0], (char *const *)argv->item);
    script_cannot_run(argv->item[0]);
}

/* The profile has started a shell without exec. The login shell will go on after that one, and end
 * with a status that is not the script's. */
static _Noreturn void run_and_report(pid_t starter, const struct words *argv)
{
    int wait_status = 0;
    pid_t script;

    signals_block();
    script = fork();
    if (script < 0)
        command_die(ENDING_NO_SCRIPT, "cannot start a process: %s", strerror(errno));
    if (script == 0) {
        signals_unblock();
        become_script(starter, argv);
    }
    waitpid(script, &wait_status, 0);
    sigqueue(starter, SIGNAL_SCRIPT_ENDED, (union sigval){.sival_int = script_status(wait_status)});
    _exit(0);
}

void script_run(const char *word)
{
    struct call call = {0};
    struct errmsg err;

    if (fields_decode(&command_pool, table, word, &call, &err) < 0)
        command_die(ENDING_NO_SCRIPT, "%s", err.text);
    if (!call.command.count || call.starter <= 0)
        command_die(STATUS_USAGE, SCRIPT_OPTION ": this is for the starter's own use");
    for (size_t i = 0; i < call.arguments.count; i++)
        command_add(&call.command, expand_argument(call.arguments.item[i]));
    if (getppid() == call.starter)
        become_script((pid_t)call.starter, &call.command);
    run_and_report((pid_t)call.starter, &call.command);
}
