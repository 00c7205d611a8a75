#include "plugins/job_submit/background/thread.h"

#include "lib/slurm/compat.h"

#include <pthread.h>
#include <signal.h>
#include <slurm/spank.h>
#include <string.h>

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
