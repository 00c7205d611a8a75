#include "plugins/spank/start.h"

#include "lib/formats/ending.h"
#include "lib/request/signals.h"
#include "lib/slurm/compat.h"
#include "lib/start/jobfiles.h"
#include "lib/start/oom.h"
#include "lib/tasks/step.h"
#include "lib/util/text.h"
#include "plugins/spank/describe.h"
#include "plugins/spank/fault.h"
#include "plugins/spank/folders.h"
#include "plugins/spank/own_files.h"
#include "plugins/spank/prologue.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static char **task_argv(const struct task *task)
{
    char **argv = NULL;
    int argc = 0;

    spank_get_item(task->spank, S_JOB_ARGV, &argc, &argv);
    return argc > 0 ? argv : NULL;
}

static int put_starter_in_front(struct task *task, struct brief *brief)
{
    static char starter[] = STARTER_PROGRAM;
    const char *text;

#if SLURM_SINCE(23, 11)
    if (spank_prepend_task_argv(task->spank, 1, (const char *[]){starter}) != ESPANK_SUCCESS)
        return errmsg_set(task->err, STATUS_FAILED, "cannot put the starter in front of the task");
#else
    /* Older releases have no call for this, but lend us the list that they are about to run. */
    char **argv = task_argv(task);

    if (!argv)
        return errmsg_set(task->err, STATUS_FAILED, "the task has no program");
    brief->program = argv[0];
    argv[0] = starter;
#endif
    text = brief_encode(&task->pool, brief);
    if (!text)
        return errmsg_nomem(task->err);
    task_set(task, ENV_BRIEF, "%s", text);
    return 0;
}

/* The steps of pbsdsh and mpirun have all of the job's memory on a node. One of the user's own srun
 * may have less, so its kill is left to Slurm and to the script. */
static bool must_watch_memory(const struct task *task, const struct brief *brief)
{
    char **argv = task_argv(task);
    int memory_kills;

    if (brief->is_interactive || !argv || !text_equal(argv[0], STEP_HELPER))
        return false;
    memory_kills = oom_open();
    if (memory_kills < 0)
        return false;
    close(memory_kills);
    return true;
}

/* A task of a step needs the starter only for limits. */
static int prepare_step(struct task *task, struct brief *brief)
{
    static const struct process_limits none = {0};
    /* A job that was started without a TMPDIR of its own has nobody to remove one. */
    bool has_our_tmpdir = task_get(task, ENV_DEFAULT "TMPDIR") != NULL;
    struct brief unused = {0};

    if (has_our_tmpdir && !task_user_has_set(task, "TMPDIR") &&
        folders_give_tmpdir(task, &unused) < 0)
        return -1;
    brief->watches_memory = must_watch_memory(task, brief);
    if (!brief->watches_memory && memcmp(&brief->limits, &none, sizeof none) == 0)
        return 0;
    return put_starter_in_front(task, brief);
}

static int describe_first_node(struct task *task, struct brief *brief)
{
    const char *warning = task->record.resources.item[RES_SIGNAL].text;
    char **argv = task_argv(task);
    uint64_t seconds = 0;
    int number = 0;

    if (warning && warning_parse(warning, &number, &seconds, task->err) < 0)
        return -1;
    brief->warning_signal = number;
    brief->warning_seconds = (int64_t)seconds;
    brief->has_sisters = task->layout.count > 1;
    brief->script = task->is_batch && argv ? argv[0] : NULL;
    brief->umask = task->options->umask;
    brief->skips_profile = task->options->skips_profile;
    brief->rcpcmd = task->options->rcpcmd;
    return own_files_find(task, brief);
}

/* Root's copy is what has the job's folders removed and its output delivered, however it ends. */
static int save_brief(struct task *task, struct brief *brief)
{
    struct builder content = {0};
    const char *text;

    brief->progress = jobfiles_write(JOBFILE_PROGRESS, &content, task->err);
    if (!brief->progress)
        return -1;
    text = brief_encode(&task->pool, brief);
    if (!text)
        return errmsg_nomem(task->err);
    builder_printf(&content, "%s", text);
    return jobfiles_write(JOBFILE_BRIEF, &content, task->err) ? 0 : -1;
}

static int write_brief(struct task *task, struct brief *brief)
{
    brief->mom_priv = task->options->mom_priv;
    brief->prologalarm = task->options->prologalarm;
    /* A user can fill the disk that these are on, so this drains no node. */
    if (folders_give_tmpdir(task, brief) < 0)
        return fault_note(FAULT_TRY_AGAIN, brief->node, task->err);
    if (describe_job(task, brief) < 0)
        return -1;
    if (task->is_first && describe_first_node(task, brief) < 0)
        return -1;
    if (task->is_batch && folders_find_streams(task, brief) < 0)
        return fault_note(FAULT_TRY_AGAIN, brief->node, task->err);
    return save_brief(task, brief);
}

static int run_site_prologue(struct task *task, const struct brief *brief)
{
    enum script_result result = brief->mom_priv ? prologue_run(task->is_first) : SCRIPT_PASSED;

    if (result == SCRIPT_PASSED)
        return 0;
    errmsg_set(task->err, ENDING_ABORTED,
               "the site's prologue failed on %.80s, so the job was not run", brief->node);
    if (result == SCRIPT_RETRIES)
        fault_note(FAULT_TRY_AGAIN, brief->node, task->err);
    return -1;
}

int start_prepare(struct task *task)
{
    struct brief brief = {.is_first = task->is_first, .is_sister = task->is_sister};

    describe_task(task, &brief);
    if (!task->is_first && !task_get(task, ENV_JOIN))
        return prepare_step(task, &brief);
    if (access(STARTER_PROGRAM, X_OK) < 0) {
        errmsg_set(task->err, STATUS_FAILED,
                   "cannot run " STARTER_PROGRAM ": %s; ask an admin to install it",
                   strerror(errno));
        return fault_note(FAULT_TRY_AGAIN, brief.node, task->err);
    }
    /* This host is ready already, so the starter has nothing to do. */
    if (!task->is_first && !task->is_sister) {
        brief.is_sister = true;
        return put_starter_in_front(task, &brief);
    }
    if (write_brief(task, &brief) < 0) {
        folders_undo(&brief);
        return -1;
    }
    if (folders_use_spools(task, &brief) < 0 || run_site_prologue(task, &brief) < 0)
        return -1;
    return put_starter_in_front(task, &brief);
}
