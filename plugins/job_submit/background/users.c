/* users.c: a cache of users and their groups, filled outside the controller's locks. Each look-up
 * has a thread of its own, so one that the directory is slow to answer delays no other user. */
#include "plugins/job_submit/background/users.h"

#include "plugins/job_submit/background/thread.h"

#include <pthread.h>
#include <time.h>

/* An answer is used while a newer one is fetched, but not once it is too old to trust. */
enum {
    CACHE_SETS = 512,
    CACHE_WAYS = 8,
    WAIT_NANOSECONDS = 50000000,
    REFRESH_SECONDS = 60,
    EXPIRY_SECONDS = 600,
    RETRY_SECONDS = 5,
    MAX_LOOK_UPS = 64, /* at one time */
};

struct user {
    uid_t uid;
    gid_t gid;
    bool wanted;            /* a thread is looking it up, so the entry stays in its place */
    time_t asked, answered; /* 0 for never */
    struct submitter who;   /* has no user if the look-up failed */
    struct pool pool;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t answer = PTHREAD_COND_INITIALIZER;
static struct user cache[CACHE_SETS * CACHE_WAYS];
static unsigned look_ups;

/* Never 0, which stands for never. */
static time_t seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1;
}

/* The user's entry. A new one takes the place of the one asked for longest ago; NULL if all that it
 * could replace await their answer. */
static struct user *find_user(uid_t uid, gid_t gid)
{
    struct user *set = &cache[(size_t)(uid % CACHE_SETS) * CACHE_WAYS], *oldest = NULL;

    for (struct user *user = set; user < set + CACHE_WAYS; user++) {
        if (user->asked && user->uid == uid && user->gid == gid)
            return user;
        if (!user->wanted && (!oldest || user->asked < oldest->asked))
            oldest = user;
    }
    if (oldest) {
        pool_release(&oldest->pool);
        *oldest = (struct user){.uid = uid, .gid = gid};
    }
    return oldest;
}

static void *look_up(void *entry)
{
    struct user *user = entry, fresh;

    pthread_mutex_lock(&lock);
    fresh = (struct user){.uid = user->uid, .gid = user->gid};
    pthread_mutex_unlock(&lock);
    if (submitter_look_up(&fresh.pool, fresh.uid, fresh.gid, &fresh.who) < 0)
        fresh.who.user = NULL;
    pthread_mutex_lock(&lock);
    user->wanted = false;
    look_ups--;
    /* While the directory is out, the last answer serves until it expires. */
    if (fresh.who.user || !user->who.user || seconds_now() - user->answered > EXPIRY_SECONDS) {
        fresh.asked = fresh.answered = seconds_now();
        pool_release(&user->pool);
        *user = fresh;
    } else {
        pool_release(&fresh.pool);
    }
    pthread_cond_broadcast(&answer);
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* A user has at most as many as one set has entries, so no one user can take them all. */
static bool start_look_up(struct user *user)
{
    if (look_ups == MAX_LOOK_UPS || thread_start(look_up, user, "look up a user") < 0)
        return false;
    look_ups++;
    user->wanted = true;
    return true;
}

/* A failed look-up is soon tried again, whatever the age asked about. */
static bool older_than(const struct user *user, time_t seconds)
{
    if (!user->answered)
        return true;
    return seconds_now() - user->answered > (user->who.user ? seconds : RETRY_SECONDS);
}

/* NULL if there is no answer yet. Only the first to ask waits, so that a slow directory cannot cost
 * the controller that wait at every retry. */
static const struct user *await_answer(uid_t uid, gid_t gid)
{
    struct user *user = find_user(uid, gid);
    struct timespec deadline;

    if (!user)
        return NULL;
    user->asked = seconds_now();
    if (user->wanted || !older_than(user, REFRESH_SECONDS) || !start_look_up(user))
        return older_than(user, EXPIRY_SECONDS) ? NULL : user;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + WAIT_NANOSECONDS) / 1000000000;
    deadline.tv_nsec = (deadline.tv_nsec + WAIT_NANOSECONDS) % 1000000000;
    while (older_than(user, EXPIRY_SECONDS))
        if (pthread_cond_timedwait(&answer, &lock, &deadline) != 0)
            return NULL;
    /* The lock was let go meanwhile, so the entry may be another user's. */
    return user->uid == uid && user->gid == gid ? user : NULL;
}

static int copy_submitter(struct pool *pool, const struct submitter *from, struct submitter *to)
{
    *to = (struct submitter){.user = pool_strdup(pool, from->user)};
    for (size_t i = 0; i < from->groups.count; i++)
        if (words_add(&to->groups, pool, pool_strdup(pool, from->groups.item[i])) < 0)
            return -1;
    return to->user ? 0 : -1;
}

enum site_answer site_submitter(uid_t uid, gid_t gid, struct pool *pool, struct submitter *who,
                                struct errmsg *err)
{
    enum site_answer result = SITE_FAILED;
    const struct user *user;

    pthread_mutex_lock(&lock);
    user = await_answer(uid, gid);
    if (!user)
        result = SITE_ASK_AGAIN;
    else if (!user->who.user)
        errmsg_format(err, STATUS_DENIED,
                      "user %u: the controller finds no such user, and the site's policy needs "
                      "the name; tell an administrator",
                      (unsigned)uid);
    else if (copy_submitter(pool, &user->who, who) < 0)
        errmsg_nomem(err);
    else
        result = SITE_KNOWN;
    pthread_mutex_unlock(&lock);
    return result;
}
