#include "plugins/job_submit/background/snapshot.h"

#include "lib/slurm/cluster.h"
#include "lib/slurm/controllers.h"
#include "plugins/job_submit/background/thread.h"

#include <pthread.h>
#include <slurm/spank.h>
#include <stdlib.h>
#include <sys/param.h>

/* Pauses are multiples of the time that a snapshot takes, so a large cluster is asked less often:
 * the thread takes a tenth of the time at most, and a hundredth when nobody asks. */
enum { ASKED_PAUSE = 10, ROUTINE_PAUSE = 100 };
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
    snapshot = current;
    if (snapshot)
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

/* Slurm dates its configuration to the second. Within that second, only a snapshot that began after
 * we first heard of the date is sure to show it. */
static bool shows_configuration(const struct snapshot *snapshot, time_t configured)
{
    static time_t last_configured;
    static uint64_t first_heard;
    bool shows;

    if (snapshot->date > configured)
        return true;
    pthread_mutex_lock(&lock);
    if (configured != last_configured) {
        last_configured = configured;
        first_heard = thread_clock();
    }
    shows = snapshot->begun >= first_heard;
    pthread_mutex_unlock(&lock);
    return shows;
}

struct snapshot *snapshot_acquire_since(time_t configured)
{
    struct snapshot *snapshot = snapshot_acquire();

    if (snapshot && shows_configuration(snapshot, configured))
        return snapshot;
    snapshot_release(snapshot);
    snapshot_refresh();
    return NULL;
}

static uint64_t asked_pause(uint64_t duration)
{
    /* One that took this long was waiting for a controller that was not listening. */
    if (duration > THREAD_SECOND / 2)
        return duration;
    return ASKED_PAUSE * duration;
}

bool snapshot_is_recent(const struct snapshot *snapshot, uint64_t microseconds)
{
    uint64_t pause = asked_pause(snapshot->ended - snapshot->begun);

    return thread_clock() - snapshot->ended < MAX(microseconds, pause);
}

/* Returns whether a submission has asked for the next snapshot. */
static bool rest(uint64_t earliest, uint64_t latest)
{
    bool asked;

    pthread_mutex_lock(&lock);
    for (;;) {
        uint64_t until = wanted ? earliest : latest;

        if (paused)
            until = thread_clock() + ROUTINE_MAX;
        else if (thread_clock() >= until)
            break;
        thread_wait_until(&wake, &lock, until);
    }
    asked = wanted;
    wanted = false;
    pthread_mutex_unlock(&lock);
    return asked;
}

static void replace(struct snapshot *snapshot)
{
    struct snapshot *old;

    pthread_mutex_lock(&lock);
    old = current;
    current = snapshot;
    pthread_mutex_unlock(&lock);
    snapshot_release(old);
}

static int take(bool is_first, struct errmsg *err)
{
    struct snapshot *snapshot = calloc(1, sizeof *snapshot);

    if (!snapshot)
        return errmsg_nomem(err);
    snapshot->holders = 1;
    snapshot->date = time(NULL);
    snapshot->begun = thread_clock();
    snapshot->inventory = cluster_inventory(err);
    snapshot->ended = thread_clock();
    /* The controller answers nothing before it has read its first configuration. */
    if (is_first)
        snapshot->date = time(NULL) + 1;
    if (!snapshot->inventory) {
        snapshot_release(snapshot);
        return -1;
    }
    replace(snapshot);
    return 0;
}

static void *follow(void *unused)
{
    bool is_backup = controller_is_backup();
    bool is_first = true, failing = false, asked = false;
    uint64_t duration = 0;

    for (;;) {
        uint64_t begun, ended;
        struct errmsg err;

        /* A standby must not double the load on the controller in charge, nor keep a snapshot that
         * would be old when it takes over. Only one that is in charge gets submissions. */
        if (is_backup && !asked && !controller_backup_is_in_charge()) {
            replace(NULL);
            asked = rest(0, thread_clock() + ROUTINE_MIN);
            continue;
        }
        begun = thread_clock();
        if (take(is_first, &err) < 0) {
            if (!failing)
                slurm_error("job_submit/nodespec: %s", err.text);
            failing = true;
            asked = rest(thread_clock() + RETRY_PAUSE, thread_clock() + ROUTINE_MIN);
            continue;
        }
        ended = thread_clock();
        /* One slow answer says little about the cost, and must not leave the inventory to age. */
        duration = MIN(ended - begun, 2 * duration + THREAD_SECOND / 100);
        is_first = failing = false;
        asked = rest(ended + asked_pause(duration),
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
    if (!started)
        started = start_thread() == 0;
    running = started;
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
