#include "commands/starter/limits.h"

#include "commands/common/command.h"
#include "lib/formats/ending.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

enum { CPU_SHARES = 100 };

#define SHORTEST_PAUSE 0.25
#define LONGEST_PAUSE 45.0 /* a job can have more threads than CPUs, where nothing confines it */

static void set_limit(int resource, int64_t amount, bool is_final)
{
    struct rlimit limit;

    if (!amount)
        return;
    getrlimit(resource, &limit);
    limit.rlim_cur = MIN(limit.rlim_max, (rlim_t)amount);
    if (is_final)
        limit.rlim_max = limit.rlim_cur;
    if (setrlimit(resource, &limit) < 0)
        command_die(ENDING_NO_SCRIPT, "cannot set the job's limits: %s", strerror(errno));
}

void limits_apply(const struct process_limits *limits)
{
    int nice = (int)limits->nice;

    /* Programs read this limit to end in time, but it is the starter that enforces it. If the
     * kernel killed the one process, the script would go on to its next command. */
    if (limits_count_cpu(limits))
        signal(SIGXCPU, SIG_IGN);
    set_limit(RLIMIT_CPU, limits->cpu_seconds, false);
    if (!limits->cpu_seconds || limits->process_cpu_seconds < limits->cpu_seconds)
        set_limit(RLIMIT_CPU, limits->process_cpu_seconds, false);
    set_limit(RLIMIT_FSIZE, limits->file_size, true);
    if (nice > getpriority(PRIO_PROCESS, 0) && nice && setpriority(PRIO_PROCESS, 0, nice) < 0)
        command_die(ENDING_NO_SCRIPT, "cannot set the job's nice value: %s", strerror(errno));
    set_limit(RLIMIT_AS, limits->address_space, true);
}

bool limits_count_cpu(const struct process_limits *limits)
{
    return limits->cpu_seconds || limits->process_cpu_seconds;
}

int64_t limits_cpu_share(const struct process_limits *limits)
{
    return howmany(limits->cpu_seconds, CPU_SHARES);
}

bool limits_over_pcput(const struct process_limits *limits, const struct descendants *used)
{
    return limits->process_cpu_seconds &&
           used->most_cpu_seconds > (double)limits->process_cpu_seconds;
}

double limits_next_look(const struct brief *brief, const struct descendants *used,
                        double seconds_left)
{
    const struct process_limits *limits = &brief->limits;
    double cpus = (double)MAX(brief->cpus, 1), pause = LONGEST_PAUSE;

    if (limits->cpu_seconds)
        pause = MIN(pause, seconds_left / cpus);
    if (limits->process_cpu_seconds)
        pause = MIN(pause, ((double)limits->process_cpu_seconds - used->most_cpu_seconds) / cpus);
    return MAX(pause, SHORTEST_PAUSE);
}
