#include "plugins/job_submit/background/site.h"

#include "lib/slurm/compat.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/thread.h"

#include <limits.h>
#include <pthread.h>
#include <slurm/spank.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A change is loaded once two looks in a row agree, so within twice the interval. */
enum { LOOK_MICROSECONDS = 250000, LOOKS_BEFORE_RETRY = 40 };

/* A file that is rewritten in place is empty for a moment. Only one that stays so is meant to be.
 */
enum { EMPTY_SECONDS = 60, EMPTY_SECONDS_AT_START = 3 };

/* A policy and its readers. The watcher frees it once it is replaced and has none. */
struct loaded_policy {
    struct policy *policy;
    unsigned readers;
    struct loaded_policy *older;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct loaded_policy *newest;
static struct errmsg fault; /* why the last load failed; its status is 0 if it did not */
static char site_folder[PATH_MAX];
static void (*on_change)(void);

static const char *const watched[] = {POLICY_LUA_FILE, POLICY_QUEUES_FILE, "."};

/* What a look at the two files and their folder shows. Any change to a file changes its ctime. Of
 * the folder only the mode counts, as other files come and go in it. */
struct look {
    struct file_look {
        long long mode, inode, size, seconds, nanoseconds;
    } file[ARRAY_SIZE(watched)];
};

static struct look look_at_files(void)
{
    struct look look = {0};

    for (size_t i = 0; i < ARRAY_SIZE(watched); i++) {
        char path[PATH_MAX + 32];
        struct stat status;

        snprintf(path, sizeof path, "%s/%s", site_folder, watched[i]);
        if (stat(path, &status) < 0 && lstat(path, &status) < 0)
            continue;
        if (S_ISDIR(status.st_mode))
            look.file[i].mode = status.st_mode;
        else
            look.file[i] =
                (struct file_look){status.st_mode, (long long)status.st_ino, status.st_size,
                                   status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    }
    return look;
}

static bool same_look(const struct look *a, const struct look *b)
{
    return memcmp(a->file, b->file, sizeof a->file) == 0;
}

static bool has_just_become_empty(const struct file_look *file, int seconds)
{
    return S_ISREG(file->mode) && file->size == 0 && llabs(time(NULL) - file->seconds) < seconds;
}

/* The name of a file that had rules in the policy in force, and has just lost them; or NULL. */
static const char *emptied_file(const struct look *in_force, const struct look *now)
{
    for (size_t i = 0; i < ARRAY_SIZE(watched); i++)
        if (in_force->file[i].size && has_just_become_empty(&now->file[i], EMPTY_SECONDS))
            return watched[i];
    return NULL;
}

/* There is no policy to fall back on yet, so the controller's start waits out a rewrite. */
static struct look first_look_at_files(void)
{
    for (;;) {
        struct look look = look_at_files();

        if (!has_just_become_empty(&look.file[0], EMPTY_SECONDS_AT_START))
            return look;
        usleep(LOOK_MICROSECONDS);
    }
}

static void note_fault(const struct errmsg *err, bool retry)
{
    pthread_mutex_lock(&lock);
    fault = *err;
    pthread_mutex_unlock(&lock);
    if (!retry)
        slurm_error("nodespec: policy: %s; %s", err->text,
                    newest ? "the last good policy stays in force"
                           : "Torque-style jobs are refused until it is mended");
}

static void publish(struct loaded_policy *loaded)
{
    pthread_mutex_lock(&lock);
    loaded->older = newest;
    newest = loaded;
    fault = (struct errmsg){0};
    pthread_mutex_unlock(&lock);
    slurm_info("nodespec: policy loaded from %s", site_folder);
}

/* With a look given, what is read counts only if the files still look so afterwards. */
static void load(const struct look *look, bool retry)
{
    struct loaded_policy *loaded = calloc(1, sizeof *loaded);
    struct policy *policy = NULL;
    struct errmsg err;
    struct look after;

    if (!loaded)
        errmsg_nomem(&err);
    else if (policy_check_writers(site_folder, slurm_conf.slurm_user_id, &err) == 0)
        policy = policy_load(site_folder, NULL, &err);
    after = look_at_files();
    if (policy && (!look || same_look(look, &after))) {
        loaded->policy = policy;
        publish(loaded);
        return;
    }
    if (!policy)
        note_fault(&err, retry);
    policy_destroy(policy);
    free(loaded);
}

static struct loaded_policy *take_unread_policy(void)
{
    struct loaded_policy *found = NULL;

    pthread_mutex_lock(&lock);
    for (struct loaded_policy *at = newest; !found && at && at->older; at = at->older) {
        if (at->older->readers == 0) {
            found = at->older;
            at->older = found->older;
        }
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static void free_old_policies(void)
{
    struct loaded_policy *loaded;

    while ((loaded = take_unread_policy())) {
        on_change();
        policy_destroy(loaded->policy);
        free(loaded);
    }
}

static void *watch(void *first_look)
{
    struct look loaded = *(const struct look *)first_look, last = loaded;
    bool was_emptied = false;

    for (unsigned looks = 1;; looks++) {
        struct look now;
        const char *emptied;
        bool is_known, is_retry;

        usleep(LOOK_MICROSECONDS);
        now = look_at_files();
        is_known = same_look(&now, &loaded);
        /* A load can fail for a passing reason, such as a file server's. */
        is_retry = is_known && fault.status && looks % LOOKS_BEFORE_RETRY == 0;
        emptied = emptied_file(&loaded, &now);
        if (emptied && !was_emptied)
            slurm_info(
                "nodespec: policy: %s is empty; the last policy stays in force for up to %d s",
                emptied, EMPTY_SECONDS);
        was_emptied = emptied != NULL;
        if (!emptied && same_look(&now, &last) && (!is_known || is_retry)) {
            load(&now, is_retry);
            loaded = now;
        }
        last = now;
        free_old_policies();
    }
    return NULL;
}

void site_start(const char *folder, void (*policy_changed)(void))
{
    static struct look first_look;
    static bool started;

    if (__atomic_exchange_n(&started, true, __ATOMIC_SEQ_CST))
        return;
    snprintf(site_folder, sizeof site_folder, "%s", folder);
    on_change = policy_changed;
    first_look = first_look_at_files();
    load(NULL, false);
    thread_start(watch, &first_look, "follow the policy");
}

struct policy *site_acquire(struct errmsg *err)
{
    struct policy *policy = NULL;

    pthread_mutex_lock(&lock);
    if (newest) {
        newest->readers++;
        policy = newest->policy;
    } else {
        errmsg_format(err, STATUS_FAILED,
                      "the site's policy does not load (%.850s); tell an administrator",
                      fault.text);
    }
    pthread_mutex_unlock(&lock);
    return policy;
}

void site_release(struct policy *policy)
{
    if (!policy)
        return;
    pthread_mutex_lock(&lock);
    for (struct loaded_policy *loaded = newest; loaded; loaded = loaded->older)
        if (loaded->policy == policy)
            loaded->readers--;
    pthread_mutex_unlock(&lock);
}
