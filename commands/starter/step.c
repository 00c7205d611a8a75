#include "commands/starter/step.h"

#include "commands/common/command.h"
#include "commands/starter/ask.h"
#include "commands/starter/limits.h"
#include "commands/starter/script.h"
#include "commands/starter/signals.h"
#include "lib/formats/ending.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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

int step_run_task(const struct brief *brief, const char *const *command)
{
    int64_t reported = 0;
    pid_t task;

    if (!limits_count_cpu(&brief->limits))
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
        double pause = count_cpu(brief, &reported);
        int status;

        for (pid_t ended = waitpid(-1, &status, WNOHANG); ended > 0;
             ended = waitpid(-1, &status, WNOHANG))
            if (ended == task)
                return script_status(status);
        signals_wait(pause, NULL);
    }
}
