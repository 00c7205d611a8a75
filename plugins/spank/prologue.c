#include "plugins/spank/prologue.h"

#include "lib/start/process.h"
#include "lib/start/spool.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

/* All of these close when the task runs the user's program. */
static struct process helper;
static pid_t helper_id = -1;
static int go_ahead;

void prologue_stand_by(const char *brief)
{
    static const char program[] = STARTER_ROOT_PROGRAM;
    static const char *argv[] = {program, "prologue", NULL, NULL};
    static const char *const no_variables[] = {NULL};
    struct errmsg ignored;
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return;
    argv[2] = brief;
    go_ahead = ends[0];
    helper = (struct process){
        .argv = argv,
        .environment = no_variables,
        .folder = "/",
        .input = ends[1],
        .output = memfd_create("prologue", MFD_CLOEXEC),
        .errors = memfd_create("prologue", MFD_CLOEXEC),
    };
    if (helper.output > 0 && helper.errors > 0)
        helper_id = process_start(&helper, &ignored);
    close(ends[1]);
}

static void pass_on(int from, int to)
{
    lseek(from, 0, SEEK_SET);
    file_copy(from, to);
}

enum script_result prologue_run(bool shows_output)
{
    struct errmsg ignored;
    int status;

    if (helper_id < 0 || send(go_ahead, "", 1, MSG_NOSIGNAL) != 1)
        return SCRIPT_RETRIES;
    status = process_wait(&helper, helper_id, &ignored);
    if (shows_output || status != SCRIPT_PASSED) {
        pass_on(helper.output, STDOUT_FILENO);
        pass_on(helper.errors, STDERR_FILENO);
    }
    if (status == SCRIPT_PASSED || status == SCRIPT_ABORTS)
        return status;
    return SCRIPT_RETRIES;
}
