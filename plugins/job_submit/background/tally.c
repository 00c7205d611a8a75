#include "plugins/job_submit/background/tally.h"

#include "lib/formats/notes.h"
#include "lib/policy/room.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/duties.h"
#include "plugins/job_submit/background/thread.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A job that no count has seen this long after it was let in was refused by Slurm. */
#define PLACE_LASTS (5 * THREAD_SECOND)

/* Nothing wakes the pass when a job ends, or when a native one comes. */
enum { RECOUNT_MS = 5000 };

/* One user's jobs in one queue: those that were counted, or those that have taken a place since. */
struct entry {
    struct entry *next;
    uid_t uid;
    uint64_t jobs;
    uint64_t taken_at;
    enum arrival arrival;
    char queue[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct entry *counted, *places; /* the newest place comes first */
static uint64_t counted_at;
static uint32_t highest_counted; /* Slurm gives job numbers in order, so any higher one is new */

void tally_lock(void)
{
    pthread_mutex_lock(&lock);
}

void tally_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static struct entry *add_entry(struct entry **list, const char *queue, uid_t uid)
{
    size_t size = strlen(queue) + 1;
    struct entry *entry = calloc(1, sizeof *entry + size);

    if (!entry)
        return NULL;
    entry->next = *list;
    entry->uid = uid;
    memcpy(entry->queue, queue, size);
    *list = entry;
    return entry;
}

static void remove_entry(struct entry **link)
{
    struct entry *entry = *link;

    *link = entry->next;
    free(entry);
}

static void clear(struct entry **list)
{
    while (*list)
        remove_entry(list);
}

static size_t length_of(const struct entry *list)
{
    size_t length = 0;

    for (; list; list = list->next)
        length++;
    return length;
}

static int add_to_occupancy(const struct entry *list, uid_t uid, struct pool *pool,
                            struct occupancy *rows, size_t *count)
{
    for (const struct entry *entry = list; entry; entry = entry->next) {
        size_t at = 0;

        while (at < *count && strcmp(rows[at].queue, entry->queue) != 0)
            at++;
        if (at == *count)
            rows[(*count)++].queue = pool_strdup(pool, entry->queue);
        if (!rows[at].queue)
            return -1;
        rows[at].jobs += entry->jobs;
        if (entry->uid == uid)
            rows[at].own += entry->jobs;
    }
    return 0;
}

int tally_read(uid_t uid, struct pool *pool, struct submitter *who)
{
    size_t most = length_of(counted) + length_of(places) + 1;
    struct occupancy *rows = pool_array(pool, most, sizeof *rows);

    who->occupancy = rows;
    who->occupancy_count = 0;
    if (!rows || add_to_occupancy(counted, uid, pool, rows, &who->occupancy_count) < 0)
        return -1;
    return add_to_occupancy(places, uid, pool, rows, &who->occupancy_count);
}

uint64_t tally_exact_until(void)
{
    uint64_t until = counted_at;

    for (const struct entry *place = places; place; place = place->next)
        until = MIN(until, place->taken_at);
    return until;
}

int tally_take_place(const char *queue, uid_t uid, uint32_t jobs, enum arrival arrival,
                     struct errmsg *err)
{
    struct entry *place = add_entry(&places, queue, uid);

    if (!place)
        return errmsg_nomem(err);
    place->jobs = jobs;
    place->taken_at = thread_clock();
    place->arrival = arrival;
    return 0;
}

/* Gives up the oldest place that was taken for a job like this new one. */
static void give_up_place(const struct entry *job)
{
    struct entry **oldest = NULL;

    for (struct entry **link = &places; *link; link = &(*link)->next) {
        const struct entry *place = *link;

        if (place->uid == job->uid && place->jobs == job->jobs &&
            strcmp(place->queue, job->queue) == 0)
            oldest = link;
    }
    if (oldest)
        remove_entry(oldest);
}

/* The pass makes its moves between two counts, so the second has them all. */
static void give_up_old_places(uint64_t now)
{
    struct entry **link = &places;

    while (*link) {
        if ((*link)->arrival == ARRIVAL_MOVED || (*link)->taken_at + PLACE_LASTS < now)
            remove_entry(link);
        else
            link = &(*link)->next;
    }
}

/* A count in the making. It is made without the lock, which submissions wait for. */
struct count {
    struct entry *entries, *newcomers;
    uint32_t highest;
    bool failed, has_limited_jobs;
};

static void count_batch(struct count *count, const struct policy *policy, const struct job *job)
{
    const struct queue *queue = policy_queue(policy, job->queue);
    struct entry *entry = count->entries;

    if (job->state == 'C')
        return;
    while (entry && (entry->uid != job->uid || strcmp(entry->queue, job->queue) != 0))
        entry = entry->next;
    if (!entry)
        entry = add_entry(&count->entries, job->queue, job->uid);
    if (entry)
        entry->jobs += job_batch_size(job->source);
    else
        count->failed = true;
    if (queue && queue_limits_jobs(queue))
        count->has_limited_jobs = true;
}

static void count_job(struct count *count, struct round *round, const struct slurm_job *whole)
{
    struct entry *newcomer = NULL;
    struct job_walk walk = {0};
    struct pool pool = {0};
    struct slurm_job batch;
    struct errmsg ignored;
    struct job job;

    while (job_next_batch(whole, &walk, &batch)) {
        if (job_from_controller(&round->reader, &batch, &pool, &job, &ignored) < 0) {
            count->failed = true;
            break;
        }
        count_batch(count, round->policy, &job);
        if (!newcomer && job.head && whole->id.number > highest_counted)
            newcomer = add_entry(&count->newcomers, job.queue, job.uid);
        if (newcomer)
            newcomer->jobs += job_batch_size(&batch);
    }
    count->highest = whole->id.number;
    pool_release(&pool);
}

static void publish(struct count *count, uint64_t begun)
{
    struct entry *old;

    tally_lock();
    give_up_old_places(begun);
    for (const struct entry *job = count->newcomers; job && places; job = job->next)
        give_up_place(job);
    old = counted;
    counted = count->entries;
    count->entries = old;
    counted_at = begun;
    highest_counted = count->highest;
    tally_unlock();
}

static void forget(void)
{
    tally_lock();
    clear(&counted);
    clear(&places);
    counted_at = 0;
    tally_unlock();
}

void count_jobs(struct round *round)
{
    struct count count = {0};
    struct slurm_job whole;
    size_t position = 0;

    if (!round->policy || !policy_limits_jobs(round->policy)) {
        forget();
        return;
    }
    while (job_table_next(&round->jobs, &position, &whole))
        count_job(&count, round, &whole);
    if (!count.failed)
        publish(&count, round->begun);
    if (count.failed || count.has_limited_jobs)
        round_look_again(round, RECOUNT_MS);
    clear(&count.entries);
    clear(&count.newcomers);
}
