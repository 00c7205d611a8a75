#include "plugins/job_submit/background/snapshot.h"

#include "lib/slurm/cluster.h"
#include "plugins/job_submit/background/thread.h"

#include <pthread.h>
#include <slurm/spank.h>
#include <stdlib.h>
#include <sys/param.h>

/* Pauses are multiples of the time that a snapshot takes, so a large cluster is asked less often:
 * the thread takes a tenth of the time at most, and a five-hundredth when nobody asks. */
enum { ASKED_PAUSE = 10, ROUTINE_PAUSE = 500 };
#define ROUTINE_MIN (2 * THREAD_SECOND)
#define ROUTINE_MAX (30 * THREAD_SECOND)
#define RETRY_PAUSE (THREAD_SECOND / 2)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake;
static struct snapshot *current;
static bool started, paused, wanted;

struct snapshot *snapshot_acquire(void)
{
    struct snapshot *snapshot;

    pthread_mutex_lock(&lock);
    if ((snapshot = current))
        snapshot->holders++;
    pthread_mutex_unlock(&lock);
    return snapshot;
}

void snapshot_release(struct snapshot *snapshot)
{
    bool last;

    if (!snapshot)
        return;
    pthread_mutex_lock(&lock);
    last = --snapshot->holders == 0;
    pthread_mutex_unlock(&lock);
    if (last) {
        inventory_destroy(snapshot->inventory);
        free(snapshot);
    }
}

uint64_t snapshot_refresh(void)
{
    uint64_t since = thread_clock();

    pthread_mutex_lock(&lock);
    wanted = true;
    pthread_cond_signal(&wake);
    pthread_mutex_unlock(&lock);
    return since;
}

static uint64_t asked_pause(uint64_t duration)
{
    /* The first is slow only because the controller is not listening yet. */
    return MIN(ASKED_PAUSE * duration, duration > THREAD_SECOND / 2 ? duration : ROUTINE_MAX);
}

bool snapshot_is_fresh(const struct snapshot *snapshot, uint64_t since, uint64_t slack)
{
    return (since && snapshot->begun >= since) ||
           (slack && thread_clock() - snapshot->ended <
                         MAX(slack, asked_pause(snapshot->ended - snapshot->begun)));
}

static void rest(uint64_t earliest, uint64_t latest)
{
    pthread_mutex_lock(&lock);
    while (paused || thread_clock() < (wanted ? earliest : latest)) {
        uint64_t until = wanted ? earliest : latest;

        thread_wait_until(&wake, &lock, paused ? thread_clock() + ROUTINE_MAX : until);
    }
    wanted = false;
    pthread_mutex_unlock(&lock);
}

static int take(struct errmsg *err)
{
    struct snapshot *snapshot = calloc(1, sizeof *snapshot), *old;

    if (!snapshot)
        return errmsg_nomem(err);
    snapshot->holders = 1;
    snapshot->begun = thread_clock();
    snapshot->inventory = cluster_inventory(err);
    snapshot->ended = thread_clock();
    if (!snapshot->inventory) {
        snapshot_release(snapshot);
        return -1;
    }
    pthread_mutex_lock(&lock);
    old = current;
    current = snapshot;
    pthread_mutex_unlock(&lock);
    snapshot_release(old);
    return 0;
}

static void *follow(void *unused)
{
    bool failing = false;

    for (unsigned round = 0;; round++) {
        uint64_t begun = thread_clock(), ended, duration;
        struct errmsg err;
        bool failed = take(&err) < 0;

        if (failed && !failing)
            slurm_error("job_submit/nodespec: %s", err.text);
        failing = failed;
        ended = thread_clock();
        duration = round ? ended - begun : 0;
        if (failed)
            rest(ended + RETRY_PAUSE, ended + ROUTINE_MIN);
        else
            rest(ended + asked_pause(duration),
                 ended + MAX(ROUTINE_MIN, MIN(ROUTINE_PAUSE * duration, ROUTINE_MAX)));
    }
    return unused;
}

static int start_thread(void)
{
    thread_init_condition(&wake);
    return thread_start(follow, NULL, "follow the nodes");
}

int snapshot_start(void)
{
    bool running;

    pthread_mutex_lock(&lock);
    paused = false;
    running = started = started || start_thread() == 0;
    pthread_cond_signal(&wake);
    pthread_mutex_unlock(&lock);
    return running ? 0 : -1;
}

void snapshot_pause(void)
{
    pthread_mutex_lock(&lock);
    paused = true;
    pthread_mutex_unlock(&lock);
}
