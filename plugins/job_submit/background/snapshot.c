#include "plugins/job_submit/background/snapshot.h"

#include "lib/slurm/cluster.h"
#include "plugins/job_submit/background/thread.h"

#include <pthread.h>
#include <slurm/spank.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#define SECOND UINT64_C(1000000)

/* Pauses are multiples of the time that a snapshot takes, so a large cluster is asked less often:
 * the thread takes a tenth of the time at most, and a five-hundredth when nobody asks. */
enum { ASKED_PAUSE = 10, ROUTINE_PAUSE = 500 };
#define ROUTINE_MIN (2 * SECOND)
#define ROUTINE_MAX (30 * SECOND)
#define RETRY_PAUSE (SECOND / 2)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake;
static struct snapshot *current;
static bool started, paused, wanted;

static uint64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec / 1000;
}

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
    uint64_t since = now();

    pthread_mutex_lock(&lock);
    wanted = true;
    pthread_cond_signal(&wake);
    pthread_mutex_unlock(&lock);
    return since;
}

static uint64_t asked_pause(uint64_t duration)
{
    /* The first is slow only because the controller is not listening yet. */
    return MIN(ASKED_PAUSE * duration, duration > SECOND / 2 ? duration : ROUTINE_MAX);
}

bool snapshot_is_fresh(const struct snapshot *snapshot, uint64_t since, uint64_t slack)
{
    return (since && snapshot->begun >= since) ||
           (slack &&
            now() - snapshot->ended < MAX(slack, asked_pause(snapshot->ended - snapshot->begun)));
}

static void rest(uint64_t earliest, uint64_t latest)
{
    pthread_mutex_lock(&lock);
    while (paused || now() < (wanted ? earliest : latest)) {
        uint64_t until = paused ? now() + ROUTINE_MAX : wanted ? earliest : latest;

        pthread_cond_timedwait(
            &wake, &lock,
            &(struct timespec){(time_t)(until / SECOND), (long)(until % SECOND * 1000)});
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
    snapshot->begun = now();
    snapshot->inventory = cluster_inventory(err);
    snapshot->ended = now();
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
        uint64_t begun = now(), ended, duration;
        struct errmsg err;
        bool failed = take(&err) < 0;

        if (failed && !failing)
            slurm_error("job_submit/nodespec: %s", err.text);
        failing = failed;
        ended = now();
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
    pthread_condattr_t monotonic;

    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&wake, &monotonic);
    pthread_condattr_destroy(&monotonic);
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
