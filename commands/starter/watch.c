#include "commands/starter/watch.h"

#include "commands/common/command.h"
#include "commands/starter/ask.h"
#include "commands/starter/finish.h"
#include "commands/starter/limits.h"
#include "commands/starter/script.h"
#include "commands/starter/signals.h"
#include "lib/formats/ending.h"
#include "lib/start/oom.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECONDS_TO_KILL = 5, /* from SIGTERM, for a job that is over a limit */
    /* qalter can change the walltime, and only the controller knows of it. */
    SECONDS_BETWEEN_QUESTIONS = 300,
};

struct watch {
    const struct brief *brief;
    struct witness witness;
    pid_t child, script; /* they differ if the profile starts a shell without exec */
    bool child_ended, has_status;
    struct outcome outcome;

    double cpu_before; /* that of the prologues and of staging */
    int64_t cpu_of_steps;
    double next_look;
    int memory_kills; /* from oom_open() */
    enum ending over; /* this and kill_at are set once it is over a limit */
    time_t kill_at;

    time_t warn_at, ask_at; /* both 0 if no warning is due */
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_REALTIME, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void end_for_cpu(struct watch *watch, const char *cause)
{
    if (watch->kill_at)
        return;
    finish_say_killed(cause);
    finish_precancel(watch->brief);
    descendants_signal(SIGTERM, watch->witness.pid);
    watch->over = ENDING_OVER_CPU_TIME;
    watch->kill_at = time(NULL) + SECONDS_TO_KILL;
}

/* The signal comes first, as the script is about to go on without the process that it lost. */
static void end_for_memory(struct watch *watch, bool is_here)
{
    if (watch->kill_at)
        return;
    descendants_signal(SIGTERM, watch->witness.pid);
    finish_say_over_memory(watch->brief, is_here);
    finish_precancel(watch->brief);
    watch->over = ENDING_OVER_MEMORY;
    watch->kill_at = time(NULL) + SECONDS_TO_KILL;
}

static void check_memory(struct watch *watch)
{
    if (oom_has_killed(watch->memory_kills))
        end_for_memory(watch, true);
}

static void end_for_pcput(struct watch *watch)
{
    end_for_cpu(watch, command_printf("pcput exceeded limit %" PRId64,
                                      watch->brief->limits.process_cpu_seconds));
}

static void count_cpu(struct watch *watch)
{
    const struct process_limits *limits = &watch->brief->limits;
    struct descendants used = descendants_measure();
    double total = used.cpu_seconds - watch->cpu_before + (double)watch->cpu_of_steps;
    double left = (double)limits->cpu_seconds - total;

    if (limits_over_pcput(limits, &used))
        end_for_pcput(watch);
    if (limits->cpu_seconds && left < 0)
        end_for_cpu(watch, command_printf("cput %" PRId64 " exceeded limit %" PRId64,
                                          MAX((int64_t)total, limits->cpu_seconds + 1),
                                          limits->cpu_seconds));
    watch->next_look = now() + limits_next_look(watch->brief, &used, left);
}

static void plan_warning(struct watch *watch, time_t slurm_end)
{
    const struct brief *brief = watch->brief;
    time_t end = slurm_end == brief->ends_at ? slurm_end - brief->rounding : slurm_end;

    watch->warn_at = end - brief->warning_seconds;
    watch->ask_at = MIN(watch->warn_at, time(NULL) + SECONDS_BETWEEN_QUESTIONS);
}

static void plan_first_warning(struct watch *watch)
{
    const struct brief *brief = watch->brief;

    if (!brief->warning_signal)
        return;
    /* The signal would kill a script that has had no time to set its trap. */
    if (brief->walltime && brief->warning_seconds >= brief->walltime)
        command_notice("signal: it would be due before the job starts, so it is not sent; give "
                       "fewer seconds than the walltime");
    else
        plan_warning(watch, brief->ends_at);
}

static void warn_if_due(struct watch *watch)
{
    time_t slurm_end = ask_end_time(watch->brief);

    if (slurm_end)
        plan_warning(watch, slurm_end);
    else
        watch->ask_at = MIN(watch->warn_at, time(NULL) + SECONDS_BETWEEN_QUESTIONS);
    if (now() < (double)watch->warn_at)
        return;
    /* Torque signals every process of the job's session. */
    descendants_signal((int)watch->brief->warning_signal, watch->witness.pid);
    watch->warn_at = watch->ask_at = 0;
}

/* Does what is due, and returns the seconds until something next is. */
static double keep_time(struct watch *watch)
{
    bool counts_cpu = limits_count_cpu(&watch->brief->limits) && !watch->kill_at;
    bool may_warn = watch->ask_at && watch->outcome.ran_script;
    double next = now() + A_LONG_TIME;

    check_memory(watch);
    if (counts_cpu && now() >= watch->next_look)
        count_cpu(watch);
    if (may_warn && now() >= (double)watch->ask_at)
        warn_if_due(watch);
    if (watch->kill_at && now() >= (double)watch->kill_at) {
        descendants_signal(SIGKILL, watch->witness.pid);
        watch->kill_at = time(NULL) + SECONDS_TO_KILL;
    }
    if (counts_cpu)
        next = MIN(next, watch->next_look);
    if (may_warn && watch->ask_at)
        next = MIN(next, (double)watch->ask_at);
    if (watch->kill_at)
        next = MIN(next, (double)watch->kill_at);
    return MAX(next - now(), 0);
}

static void take_signal(struct watch *watch, int number, const siginfo_t *info)
{
    switch (number) {
    case SIGCHLD:
        return;
    case SIGNAL_SCRIPT_BEGAN:
        watch->outcome.ran_script = true;
        watch->script = info->si_pid;
        return;
    case SIGNAL_SCRIPT_ENDED:
        watch->outcome.status = info->si_value.sival_int;
        watch->has_status = true;
        watch->script = watch->child;
        return;
    case SIGNAL_CPU_USED:
        watch->cpu_of_steps += limits_cpu_share(&watch->brief->limits);
        watch->next_look = 0;
        return;
    case SIGNAL_OVER_PCPUT:
        end_for_pcput(watch);
        return;
    case SIGNAL_OVER_MEMORY:
        end_for_memory(watch, !watch->brief->has_sisters);
        return;
    default:
        break;
    }
    if (number == SIGTERM)
        watch->outcome.got_term = true;
    /* The kernel sends SIGPIPE in our own name, for a write of ours. */
    if (watch->child_ended || info->si_pid == getpid())
        return;
    if (!witness_got(&watch->witness, number) && watch->script > 0)
        kill(watch->script, number);
}

/* As a subreaper we also get the job's orphans. Returns whether any child is left. */
static bool collect_children(struct watch *watch)
{
    for (;;) {
        int wait_status;
        pid_t ended = waitpid(-1, &wait_status, WNOHANG);

        if (ended <= 0)
            return ended == 0;
        if (ended != watch->child)
            continue;
        watch->child_ended = true;
        if (!watch->has_status)
            watch->outcome.status = script_status(wait_status);
    }
}

static void take_pending_signals(struct watch *watch)
{
    siginfo_t info;

    for (int number = signals_wait(0, &info); number; number = signals_wait(0, &info))
        take_signal(watch, number, &info);
}

/* Torque kills what the script leaves behind. A tee that the script writes through gets a moment to
 * pass on its last lines. */
static void end_leftovers(struct watch *watch)
{
    enum { PAUSES = 25, PAUSE_MICROSECONDS = 10000 };

    for (int i = 0; i < PAUSES && collect_children(watch); i++)
        usleep(PAUSE_MICROSECONDS);
    descendants_kill();
}

struct outcome watch_job(const struct brief *brief, const struct login *login)
{
    struct watch watch = {.brief = brief, .outcome.ran_script = !login->line};

    if (limits_count_cpu(&brief->limits))
        watch.cpu_before = descendants_measure().cpu_seconds;
    /* At a terminal the user sees the kill, and keeps the shell. */
    watch.memory_kills = brief->is_interactive ? -1 : oom_open();
    plan_first_warning(&watch);
    watch.witness = witness_start();
    watch.child = watch.script = login_start(brief, login);
    if (watch.child < 0) {
        command_notice(command_printf("cannot start a process: %s", strerror(errno)));
        return (struct outcome){.status = ENDING_NOT_LAUNCHED, .ran_script = true};
    }
    while (!watch.child_ended) {
        double pause = keep_time(&watch);
        siginfo_t info;
        int number;

        /* Not before keep_time(), which may have taken a SIGCHLD while it ran a program. */
        collect_children(&watch);
        number = watch.child_ended ? 0 : signals_wait_or_change(pause, watch.memory_kills, &info);
        if (number)
            take_signal(&watch, number, &info);
    }
    take_pending_signals(&watch);
    check_memory(&watch);
    if (limits_count_cpu(&brief->limits))
        count_cpu(&watch);
    witness_end(&watch.witness);
    end_leftovers(&watch);
    if (watch.over)
        watch.outcome.status = watch.over;
    return watch.outcome;
}
