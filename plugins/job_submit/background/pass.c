#include "plugins/job_submit/background/pass.h"

#include "lib/slurm/cluster.h"
#include "lib/slurm/controllers.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/duties.h"
#include "plugins/job_submit/background/site.h"
#include "plugins/job_submit/background/snapshot.h"
#include "plugins/job_submit/background/thread.h"

#include <pthread.h>
#include <slurm/spank.h>
#include <sys/param.h>

/* In the order of their turns. */
static void (*const duties[])(struct round *) = {
    count_jobs,      judge_changes,  hold_for_queues,   watch_dependencies,
    mend_split_jobs, follow_magnets, tend_waiting_jobs,
};

/* The pause after a round is at least this many times its cost, so the pass takes a bounded share
 * of the controller's time, whatever the queue's length. The cost is this thread's processor time,
 * which follows the controller's for the same requests. Time by the clock would also count a busy
 * machine or a stalled controller, and hold the pass up long after. */
enum { ROUTINE_PAUSE = 50, COMMAND_PAUSE = 6 };

enum {
    SHORTEST_PAUSE_MS = 20, /* lets a burst of submissions share a round */
    SECOND_LOOK_MS = 1000,
    RETRY_MS = 500,
    STANDBY_LOOK_MS = 3000,
};

#define MILLISECOND UINT64_C(1000)
#define NEVER UINT64_MAX

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake;
static bool started, woken, command_waits;

static void wake_thread(bool for_command)
{
    bool is_news;

    pthread_mutex_lock(&lock);
    is_news = !woken || (for_command && !command_waits);
    woken = true;
    command_waits |= for_command;
    if (started && is_news)
        pthread_cond_signal(&wake);
    pthread_mutex_unlock(&lock);
}

void pass_wake(void)
{
    wake_thread(false);
}

void pass_wake_for_command(void)
{
    wake_thread(true);
}

/* The last round: when it ended, what it cost, and when the next is due if nobody asks. */
struct schedule {
    uint64_t ended, cost, due;
};

static uint64_t next_round(const struct schedule *last)
{
    uint64_t factor = command_waits ? COMMAND_PAUSE : ROUTINE_PAUSE;
    uint64_t earliest = last->ended + MAX(factor * last->cost, SHORTEST_PAUSE_MS * MILLISECOND);

    return woken ? earliest : MAX(earliest, last->due);
}

/* Returns whether somebody asked for the round. */
static bool wait_for_round(const struct schedule *last)
{
    bool asked;

    pthread_mutex_lock(&lock);
    while (thread_clock() < next_round(last))
        thread_wait_until(&wake, &lock, next_round(last));
    asked = woken;
    woken = command_waits = false;
    pthread_mutex_unlock(&lock);
    return asked;
}

static int load_jobs(struct round *round, struct errmsg *err)
{
    if (job_table_load(&round->jobs, (struct job_scope){.hosts = true}, err) < 0)
        return -1;
    round->changed = pool_array(&round->pool, round->jobs.count + 1, sizeof *round->changed);
    return round->changed ? 0 : errmsg_nomem(err);
}

static void do_duties(struct round *round)
{
    struct errmsg ignored;

    /* Taken after the jobs, so that it is no older than the policy that judged any of them. */
    round->policy = site_acquire(&ignored);
    round->now = time(NULL);
    round->reader =
        (struct job_reader){.default_server = cluster_name, .now = round->now, .skips_users = true};
    for (size_t i = 0; i < ARRAY_SIZE(duties); i++)
        duties[i](round);
    job_reader_release(&round->reader);
    site_release(round->policy);
}

/* Returns the milliseconds until the next round is wanted, or 0 if none is. */
static unsigned run_round(time_t in_charge_since)
{
    struct snapshot *snapshot = snapshot_acquire();
    struct round round = {.in_charge_since = in_charge_since, .begun = thread_clock()};
    struct errmsg err;

    /* The inventory's thread logs a controller that does not answer. */
    if (snapshot && load_jobs(&round, &err) == 0) {
        round.inventory = snapshot->inventory;
        do_duties(&round);
    } else {
        round_look_again(&round, RETRY_MS);
    }
    snapshot_release(snapshot);
    job_table_release(&round.jobs);
    pool_release(&round.pool);
    return round.next_look;
}

static void shorten(uint64_t *due, uint64_t from, unsigned milliseconds)
{
    *due = MIN(*due, from + milliseconds * MILLISECOND);
}

static void *run(void *unused)
{
    /* The first round is due at once: jobs may have been waiting since before a restart. */
    struct schedule last = {0};
    time_t in_charge_since = 0;
    bool is_backup = controller_is_backup();

    for (;;) {
        bool asked = wait_for_round(&last);
        bool in_charge = !is_backup || controller_backup_is_in_charge();
        uint64_t used_before = thread_processor_time();
        unsigned next_look = 0;

        if (!in_charge)
            in_charge_since = 0;
        else if (!in_charge_since)
            in_charge_since = time(NULL);
        if (in_charge)
            next_look = run_round(in_charge_since);

        last = (struct schedule){.ended = thread_clock(), .due = NEVER};
        last.cost = thread_processor_time() - used_before;
        if (next_look)
            shorten(&last.due, last.ended, next_look);
        if (asked)
            shorten(&last.due, last.ended, SECOND_LOOK_MS);
        /* Nobody tells a backup that it has taken over, or that it stands by again. */
        if (is_backup)
            shorten(&last.due, last.ended, STANDBY_LOOK_MS);
    }
    return unused;
}

int pass_start(void)
{
    bool running;

    pthread_mutex_lock(&lock);
    if (!started) {
        thread_init_condition(&wake);
        started = thread_start(run, NULL, "look after waiting jobs") == 0;
    }
    running = started;
    pthread_mutex_unlock(&lock);
    return running ? 0 : -1;
}
