#include "commands/starter/finish.h"

#include "commands/common/command.h"
#include "commands/starter/ask.h"
#include "commands/starter/signals.h"
#include "commands/starter/staging.h"
#include "lib/formats/ending.h"
#include "lib/start/descendants.h"
#include "lib/start/progress.h"
#include "lib/start/scratch.h"
#include "lib/start/site_script.h"
#include "lib/start/spool.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

void finish_say_killed(const char *cause)
{
    fprintf(stderr, "=>> PBS: job killed: %s\n", cause);
}

/* Slurm does not say how much the job had when it was killed. */
void finish_say_over_memory(const struct brief *brief, bool is_here)
{
    const char *cause = "mem exceeded limit; a task passed the job's share on its node";

    if (is_here)
        cause = command_printf("mem exceeded limit %" PRId64 "kb; the job's share on %s is %" PRId64
                               "mb",
                               brief->memory_mb * 1024, brief->node, brief->memory_mb);
    finish_say_killed(command_printf("%s. Ask for more with -l mem=, which is shared out over all "
                                     "its slots, or with -l pmem=",
                                     cause));
}

/* As in Torque, an epilogue's failure leaves the job's status as it is. */
static void run_epilogue(const struct brief *brief, enum site_script script)
{
    struct errmsg err;

    if (site_script_run(brief, script, &err) != SCRIPT_PASSED)
        command_report(&err);
}

/* Returns whether that step is still to do, and notes that it no longer is. */
static bool begin_step(const struct brief *brief, enum progress step)
{
    enum progress progress = progress_read(brief);

    if (progress < PROGRESS_SCRIPT_BEGAN || progress >= step)
        return false;
    progress_note(brief, step);
    return true;
}

void finish_precancel(const struct brief *brief)
{
    if (begin_step(brief, PROGRESS_PRECANCEL_BEGAN))
        run_epilogue(brief, SITE_PRECANCEL);
}

void finish_epilogues(const struct brief *brief)
{
    if (!begin_step(brief, PROGRESS_EPILOGUES_BEGAN))
        return;
    run_epilogue(brief, OWN_EPILOGUE);
    run_epilogue(brief, SITE_USER_EPILOGUE);
    descendants_kill();
}

/* The stream that failed may be the only one, so the user is also told through qstat -f. */
static void tell_of_kept_file(const struct brief *brief, const struct errmsg *err)
{
    for (int which = 0; which < STREAM_COUNT; which++) {
        int fd = stream_open(brief, which);

        if (fd < 0)
            continue;
        if (which == STREAM_ERRORS || !brief->streams[STREAM_ERRORS].spool ||
            access(brief->streams[STREAM_ERRORS].spool, F_OK) < 0)
            dprintf(fd, "nodespec: %s\n", err->text);
        close(fd);
    }
    syslog(LOG_WARNING, "job %s: %s", brief->id, err->text);
    ask(brief, VERB_UNDELIVERED, err->text);
}

int finish_files(const struct brief *brief)
{
    enum progress progress = progress_read(brief);
    int result = 0;

    /* A job that will run again has no results yet. */
    if (progress >= PROGRESS_SCRIPT_BEGAN && progress < PROGRESS_STAGED_OUT) {
        if (!brief->is_requeued)
            result = staging_copy_out(brief);
        progress_note(brief, PROGRESS_STAGED_OUT);
    }
    for (int which = 0; which < STREAM_COUNT; which++) {
        struct errmsg err;

        if (spool_deliver(brief, which, &err) < 0) {
            tell_of_kept_file(brief, &err);
            result = -1;
        }
    }
    progress_note(brief, PROGRESS_DONE);
    return result;
}

static void reopen_streams(const struct brief *brief)
{
    static const int targets[STREAM_COUNT] = {STDOUT_FILENO, STDERR_FILENO};

    for (int which = 0; which < STREAM_COUNT; which++) {
        int fd = stream_open(brief, which);

        if (fd < 0)
            fd = open("/dev/null", O_WRONLY | O_CLOEXEC);
        dup2(fd, targets[which]);
        close(fd);
    }
}

static void say_over_walltime(const struct brief *brief)
{
    int64_t used = MAX(brief->ended_at - brief->started_at, brief->walltime + 1);

    finish_say_killed(
        command_printf("walltime %" PRId64 " exceeded limit %" PRId64, used, brief->walltime));
}

int finish_late_epilogues(const struct brief *brief)
{
    bool was_ended = brief->status < 0 || brief->status == ENDING_SIGNALLED + SIGTERM;
    bool starter_said_why = ending_status((int)brief->wait_status) == ENDING_OVER_MEMORY;

    prctl(PR_SET_CHILD_SUBREAPER, 1);
    umask(S_IRWXG | S_IRWXO);
    reopen_streams(brief);
    if (brief->status == ENDING_OVER_WALLTIME)
        say_over_walltime(brief);
    if (brief->status == ENDING_OVER_MEMORY && !starter_said_why)
        finish_say_over_memory(brief, true);
    if (was_ended || brief->is_requeued)
        finish_precancel(brief);
    finish_epilogues(brief);
    return 0;
}

int finish_late_files(const struct brief *brief, int output, int errors)
{
    int result;

    reopen_streams(brief);
    file_copy(output, STDOUT_FILENO);
    file_copy(errors, STDERR_FILENO);
    result = finish_files(brief);
    if (brief->owns_tmpdir && !scratch_remove(brief->tmpdir)) {
        syslog(LOG_WARNING, "job %s: cannot remove all of %s", brief->id, brief->tmpdir);
        result = -1;
    }
    return result < 0 ? STATUS_FAILED : 0;
}
