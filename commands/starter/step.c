#include "commands/starter/step.h"

#include "commands/common/command.h"
#include "commands/starter/ask.h"
#include "commands/starter/limits.h"
#include "commands/starter/script.h"
#include "commands/starter/signals.h"
#include "lib/formats/ending.h"
#include "lib/start/oom.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <syslog.h>
#include <unistd.h>

enum { SECONDS_TO_BE_ENDED = 30 };

static _Noreturn void become_task(const struct brief *brief, const char *const *command)
{
    char *const *argv = (char *const *)command;

    limits_apply(&brief->limits);
    execvp(argv[0], argv);
    /* Slurm also looks in the current folder. */
    if (errno == ENOENT)
        execv(argv[0], argv);
    script_cannot_run(argv[0]);
}

static void tell_first_starter(const struct brief *brief, int number)
{
    /* Slurm can signal a batch script alone, but not the shell of qsub -I. */
    if (!brief->is_interactive)
        ask(brief, VERB_SIGNAL, command_printf("%d", number));
}

/* Returns the seconds until it should be called again. */
static double count_cpu(const struct brief *brief, int64_t *reported)
{
    const struct process_limits *limits = &brief->limits;
    struct descendants used = descendants_measure();
    int64_t share = limits_cpu_share(limits);
    bool is_over = limits_over_pcput(limits, &used);

    if (is_over)
        tell_first_starter(brief, SIGNAL_OVER_PCPUT);
    while (share && *reported <= limits->cpu_seconds &&
           used.cpu_seconds >= (double)(*reported + share)) {
        tell_first_starter(brief, SIGNAL_CPU_USED);
        *reported += share;
    }
    /* The first starter ends the job. This is for when it could not be told. */
    if (is_over || *reported > limits->cpu_seconds)
        descendants_signal(SIGKILL, 0);
    return limits_next_look(brief, &used, (double)(*reported + share) - used.cpu_seconds);
}

/* The first starter ends the job, and this step with it. If the step ended sooner, the script could
 * go on, and even end with 0, before the signal had arrived. */
static int end_for_memory(const struct brief *brief)
{
    descendants_signal(SIGSTOP, 0);
    syslog(LOG_NOTICE, "job %" PRId64 ": a task passed the job's memory", brief->slurm_id);
    tell_first_starter(brief, SIGNAL_OVER_MEMORY);
    sleep(SECONDS_TO_BE_ENDED);
    descendants_kill();
    return ENDING_SIGNALLED + SIGKILL;
}

/* As a subreaper we also get the task's orphans. */
static bool has_ended(pid_t task, int *status)
{
    for (pid_t ended = waitpid(-1, status, WNOHANG); ended > 0;
         ended = waitpid(-1, status, WNOHANG))
        if (ended == task)
            return true;
    return false;
}

int step_run_task(const struct brief *brief, const char *const *command)
{
    bool counts_cpu = limits_count_cpu(&brief->limits);
    int memory_kills = brief->watches_memory ? oom_open() : -1;
    int64_t reported = 0;
    pid_t task;

    if (!counts_cpu && memory_kills < 0)
        become_task(brief, command);
    /* Slurm sends a step's signals to all of its processes, so there are none to pass on. */
    signals_block();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    task = fork();
    if (task < 0)
        command_die(ENDING_NO_SCRIPT, "cannot start a process: %s", strerror(errno));
    if (task == 0) {
        signals_unblock();
        become_task(brief, command);
    }
    for (;;) {
        double pause = counts_cpu ? count_cpu(brief, &reported) : A_LONG_TIME;
        int status;
        bool task_ended = has_ended(task, &status);

        if (oom_has_killed(memory_kills))
            return end_for_memory(brief);
        if (task_ended)
            return script_status(status);
        signals_wait_or_change(pause, memory_kills, NULL);
    }
}
