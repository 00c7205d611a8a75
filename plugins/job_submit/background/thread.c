#include "plugins/job_submit/background/thread.h"

#include "lib/slurm/compat.h"

#include <signal.h>
#include <slurm/spank.h>
#include <string.h>
#include <time.h>

static uint64_t microseconds_on(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * THREAD_SECOND + (uint64_t)now.tv_nsec / 1000;
}

uint64_t thread_clock(void)
{
    return microseconds_on(CLOCK_MONOTONIC);
}

uint64_t thread_processor_time(void)
{
    return microseconds_on(CLOCK_THREAD_CPUTIME_ID);
}

void thread_init_condition(pthread_cond_t *condition)
{
    pthread_condattr_t monotonic;

    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

void thread_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t time)
{
    struct timespec until = {(time_t)(time / THREAD_SECOND), (long)(time % THREAD_SECOND * 1000)};

    pthread_cond_timedwait(condition, lock, &until);
}

int thread_start(void *(*function)(void *), void *argument, const char *purpose)
{
    sigset_t all, before;
    pthread_t thread;
    int error;

    /* slurmctld waits for its signals in a thread of its own. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    error = pthread_create(&thread, NULL, function, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error) {
        slurm_error("nodespec: no thread to %s: %s; restart slurmctld", purpose, strerror(error));
        return -1;
    }
    pthread_detach(thread);
    return 0;
}
