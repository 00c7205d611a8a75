#include "commands/tasks/rank.h"

#include "commands/tasks/job.h"

#include <sched.h>
#include <unistd.h>

/* The launcher may have bound the rank to fewer CPUs than it has threads: Open MPI by default, when
 * there are only two ranks, to one core. Undoes that if it may, and returns the threads that fit.
 */
static uint32_t settle_binding(uint32_t threads, bool may_unbind)
{
    cpu_set_t own, daemon;
    uint32_t bound;

    if (sched_getaffinity(0, sizeof own, &own) < 0 ||
        sched_getaffinity(getppid(), sizeof daemon, &daemon) < 0)
        return threads;
    bound = (uint32_t)CPU_COUNT(&own);
    if (bound >= threads || bound >= (uint32_t)CPU_COUNT(&daemon))
        return threads;
    if (may_unbind && sched_setaffinity(0, sizeof daemon, &daemon) == 0)
        return threads;
    return bound;
}

void rank_prepare(const struct rank_variables *names, bool may_unbind)
{
    struct running_job job;
    struct worker rank;
    struct errmsg err;
    uint32_t fitting;

    /* A rank that the user's own agent started has none of the job's variables. */
    if (job_read(&job, &err) < 0)
        return;
    rank = job_workers_one_of(&job.workers, job_number(names->local_count), 0);
    rank.index = job_number(names->index);
    rank.count = job_number(names->count);
    rank.local_index = job_number(names->local_index);
    fitting = settle_binding(rank.threads, may_unbind);
    /* ompthreads= is the user's word, and holds however the rank is bound. */
    if (!job.layout.nodes[job.workers.node].threads && fitting < rank.threads)
        rank.threads = rank.cpus = fitting;
    job_become(&job.workers, &rank);
}
