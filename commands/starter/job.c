#include "commands/starter/job.h"

#include "commands/common/command.h"
#include "commands/starter/ask.h"
#include "commands/starter/finish.h"
#include "commands/starter/signals.h"
#include "commands/starter/staging.h"
#include "commands/starter/watch.h"
#include "lib/formats/ending.h"
#include "lib/start/progress.h"
#include "lib/start/site_script.h"

#include <sys/prctl.h>
#include <sys/resource.h>

enum {
    TERMINATED = ENDING_SIGNALLED + SIGTERM,
    SHELL_SIGNALLED = 128, /* plus the signal: a shell's status for a command that died of one */
};

/* The script has not run, so the job can safely have another try. Returns its status otherwise. */
static int go_back(const struct brief *brief, const char *cause)
{
    bool went_back;

    /* What failed was only killed with the rest of the job, which must stay deleted. */
    if (signal_is_pending(SIGTERM))
        return TERMINATED;
    went_back = !brief->is_interactive && ask(brief, VERB_REQUEUE, NULL);
    command_notice(command_printf("%s; the job %s", cause,
                                  went_back ? "goes back to its queue" : "was not run"));
    return ENDING_ABORTED;
}

/* This and prepare() return 0, or the status of a job that must not start. */
static int run_prologue(const struct brief *brief, enum site_script script)
{
    struct errmsg err;
    enum script_result result = site_script_run(brief, script, &err);

    if (result == SCRIPT_PASSED)
        return 0;
    if (result == SCRIPT_RETRIES)
        return go_back(brief, err.text);
    command_notice(command_printf("%s; the job was not run", err.text));
    return ENDING_ABORTED;
}

static int prepare(const struct brief *brief)
{
    int status;

    if (staging_copy_in(brief) < 0)
        return ENDING_NOT_LAUNCHED;
    if (brief->has_sisters && !ask(brief, VERB_JOIN, NULL))
        return go_back(brief, "not all of the job's nodes could be made ready");
    status = run_prologue(brief, SITE_USER_PROLOGUE);
    if (status == 0)
        status = run_prologue(brief, OWN_PROLOGUE);
    if (signal_is_pending(SIGTERM))
        return TERMINATED;
    return status;
}

static int explain_no_script(const struct brief *brief, const struct login *login, int status)
{
    if (status > ENDING_SIGNALLED || status < 0)
        return status;
    command_notice(command_printf(
        "the script was not run: the login shell, %.200s, ended with status %d on %s before it got "
        "that far; see that its profile neither exits nor reads input in a batch job",
        login->shell, status, brief->node));
    return ENDING_NO_SCRIPT;
}

static void note_usage(struct brief *brief)
{
    struct rusage usage;

    getrusage(RUSAGE_CHILDREN, &usage);
    brief->used_cpu_seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
    brief->used_memory_kb = usage.ru_maxrss;
    brief->ended_at = time(NULL);
}

/* Slurm signals a job's nodes and processes one by one, so the script can lose a command and end
 * before we have had our signal. Other jobs cost the controller no question. */
static bool slurm_is_ending_it(const struct brief *brief, const struct outcome *outcome)
{
    bool is_late = brief->ends_at && time(NULL) >= brief->ends_at;

    if (outcome->got_term)
        return !ask(brief, VERB_IS_RUNNING, NULL);
    if (is_late || outcome->status > SHELL_SIGNALLED)
        return ask(brief, VERB_IS_ENDING, NULL);
    return false;
}

int job_run(struct brief *brief, const char *const *command)
{
    struct outcome outcome;
    struct login login;
    int status;

    signals_block();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    status = login_prepare(brief, command, &login);
    if (status == 0)
        status = prepare(brief);
    if (status != 0)
        return status;
    progress_note(brief, PROGRESS_SCRIPT_BEGAN);
    outcome = watch_job(brief, &login);
    status = outcome.status;
    /* Slurm kills us in a few seconds. starter-root has the rest done, with no such hurry. */
    if (slurm_is_ending_it(brief, &outcome))
        return status;
    if (!outcome.ran_script)
        status = explain_no_script(brief, &login, status);
    brief->status = status;
    note_usage(brief);
    finish_epilogues(brief);
    if (finish_files(brief) < 0 && status == 0)
        status = ENDING_UNDELIVERED;
    if (brief->mails_only_aborts && status > 0 && outcome.ran_script)
        ask(brief, VERB_SPARE_MAIL, NULL);
    return status;
}

int job_ready_sister(const struct brief *brief)
{
    struct errmsg err;

    if (site_script_run(brief, SITE_USER_PROLOGUE, &err) != SCRIPT_PASSED)
        command_die(STATUS_FAILED, "%s: %s", brief->node, err.text);
    progress_note(brief, PROGRESS_SCRIPT_BEGAN);
    return 0;
}
