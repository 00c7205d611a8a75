#include "commands/starter/login.h"

#include "commands/common/command.h"
#include "commands/starter/limits.h"
#include "commands/starter/script.h"
#include "commands/starter/signals.h"
#include "lib/formats/ending.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define TORQUE_UMASK "077"

static int report(int status, const char *text)
{
    command_notice(text);
    return status;
}

static bool file_starts_with(const char *path, const char *start)
{
    char head[sizeof LAUNCH_HEADER] = "";
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool has_head = fd >= 0 && read(fd, head, sizeof head - 1) > 0;

    if (fd >= 0)
        close(fd);
    return has_head && text_after(head, start);
}

/* Slurm's copy of the wrapper is the user's own file, and Slurm removes it. So the user's script
 * takes its place, where its #! line and its line numbers hold. */
static int unwrap(const char *path, struct launch *launch, struct errmsg *err)
{
    FILE *stream = chmod(path, S_IRWXU) == 0 ? fopen(path, "r+e") : NULL;
    struct builder text = {0};
    const char *script;
    int result = -1;

    if (!stream)
        return errmsg_set(err, STATUS_FAILED, "cannot open %.300s: %s", path, strerror(errno));
    builder_read(&text, stream, SIZE_MAX);
    if (text.failed || ferror(stream) || !text.length) {
        errmsg_set(err, STATUS_FAILED, "cannot read %.300s: %s", path, strerror(errno));
        goto done;
    }
    if (launch_decode(&command_pool, text.text + strlen(LAUNCH_HEADER), launch, err) < 0)
        goto done;
    script = launch_skip_wrapper(text.text);
    rewind(stream);
    if (fputs(script, stream) == EOF || fflush(stream) == EOF ||
        ftruncate(fileno(stream), (off_t)strlen(script)) < 0) {
        errmsg_set(err, STATUS_FAILED, "cannot write %.300s: %s", path, strerror(errno));
        goto done;
    }
    result = 0;
done:
    builder_discard(&text);
    fclose(stream);
    return result;
}

static bool is_same_host(const char *a, const char *b)
{
    size_t length = strcspn(a, ".");

    return length == strcspn(b, ".") && strncmp(a, b, length) == 0;
}

/* An entry that names this host wins over one that names none. */
static const char *choose_shell(const struct brief *brief, const struct words *shells)
{
    const char *shell = getenv("SHELL");

    for (size_t i = 0; i < shells->count; i++) {
        const char *entry = shells->item[i], *at = strchr(entry, '@');

        if (!at)
            shell = entry;
        else if (is_same_host(at + 1, brief->node))
            return command_printf("%.*s", (int)(at - entry), entry);
    }
    return shell && *shell ? shell : "/bin/sh";
}

static int enter_folder(const struct brief *brief, const struct launch *launch)
{
    const char *folder = launch->folder ? launch->folder : brief->home;

    if (chdir(folder) < 0)
        return report(
            ENDING_ABORTED,
            command_printf("cannot start in %.300s on %s: %s; name another folder with -d", folder,
                           brief->node, strerror(errno)));
    setenv("PWD", folder, 1);
    unsetenv("OLDPWD");
    return 0;
}

static void set_umask(const struct brief *brief, const struct launch *launch)
{
    const char *mask = launch->umask ? launch->umask : brief->umask;

    umask((mode_t)strtol(mask ? mask : TORQUE_UMASK, NULL, 8));
}

static const char *line_for(const char *shell, const char *script, const struct launch *launch)
{
    struct words command = {0};

    if (!file_starts_with(script, "#!") && !file_starts_with(script, "\177ELF"))
        command_add(&command, shell);
    command_add(&command, script);
    return script_line(getpid(), &command, &launch->arguments);
}

int login_prepare(const struct brief *brief, const char *const *command, struct login *login)
{
    const char *text = brief->is_interactive ? getenv(ENV_LAUNCH) : NULL;
    struct launch launch = {0};
    struct errmsg err;

    *login = (struct login){.command = command};
    if (text) {
        if (launch_decode(&command_pool, text, &launch, &err) < 0)
            return report(ENDING_NOT_LAUNCHED, err.text);
        unsetenv(ENV_LAUNCH);
    } else if (file_starts_with(command[0], LAUNCH_HEADER)) {
        if (unwrap(command[0], &launch, &err) < 0)
            return report(ENDING_NOT_LAUNCHED, err.text);
        launch.script = command[0];
    } else {
        return 0;
    }
    for (size_t i = 0; i < launch.exports.count; i++)
        putenv(command_printf("%s", launch.exports.item[i]));
    set_umask(brief, &launch);
    login->shell = choose_shell(brief, &launch.shells);
    setenv("SHELL", login->shell, 1);
    if (access(login->shell, X_OK) < 0)
        return report(ENDING_NO_SCRIPT,
                      command_printf("there is no shell %.300s on %s; name another with -S",
                                     login->shell, brief->node));
    if (launch.script)
        login->line = line_for(login->shell, launch.script, &launch);
    return enter_folder(brief, &launch);
}

/* A pipe, as under Torque. It is filled before its reader starts, so it must hold the whole line.
 */
static void give_as_input(const char *line)
{
    int length = (int)strlen(line), ends[2];

    if (pipe2(ends, O_CLOEXEC) < 0)
        command_die(ENDING_NO_SCRIPT, "cannot make a pipe: %s", strerror(errno));
    if (fcntl(ends[1], F_GETPIPE_SZ) < length && fcntl(ends[1], F_SETPIPE_SZ, length) < 0)
        command_die(ENDING_NO_SCRIPT, "-F: the arguments are too long; pass them in a file");
    dprintf(ends[1], "%s", line);
    dup2(ends[0], STDIN_FILENO);
}

static _Noreturn void become_shell(const struct brief *brief, const struct login *login)
{
    bool is_login = brief->is_interactive || !brief->skips_profile;
    const char *argv[4] = {command_printf("%s%s", is_login ? "-" : "", basename(login->shell))};

    /* The script of qsub -I -x keeps the user's own input. */
    if (login->line && brief->is_interactive) {
        argv[1] = "-c";
        argv[2] = login->line;
    } else if (login->line) {
        give_as_input(login->line);
    }
    limits_apply(&brief->limits);
    execv(login->shell, (char *const *)argv);
    command_die(ENDING_NO_SCRIPT, "cannot run the shell %.300s: %s; name another with -S",
                login->shell, strerror(errno));
}

pid_t login_start(const struct brief *brief, const struct login *login)
{
    pid_t child = fork();

    if (child != 0)
        return child;
    /* SIGKILL is the one signal that the starter cannot pass on. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signals_unblock();
    if (login->shell)
        become_shell(brief, login);
    limits_apply(&brief->limits);
    execvp(login->command[0], (char *const *)login->command);
    script_cannot_run(login->command[0]);
}
