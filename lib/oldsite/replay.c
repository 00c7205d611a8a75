#include "lib/oldsite/replay.h"

#include "lib/oldsite/logged_request.h"
#include "lib/policy/resolve.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The table of running jobs has rows of hashes, where 0 is a free place. A row fills up only with
 * some 100,000 jobs running at once, or with jobs whose end is in no log. */
enum { RUNNING_ROWS = 1 << 16, RUNNING_COLUMNS = 8 };
enum { MAX_OWNERS = 100000, MAX_USER_NAME = 256 };

/* FNV-1a, and never 0. */
static uint64_t hash_id(const char *id)
{
    uint64_t hash = 14695981039346656037U;

    for (; *id; id++)
        hash = (hash ^ (unsigned char)*id) * 1099511628211U;
    return hash | 1;
}

/* A job has a record for each start and one for its end, of which the logs may hold any. It counts
 * at the first. */
static bool was_counted(struct replay *replay, const struct logged_job *job)
{
    uint64_t hash = hash_id(job->id);
    uint64_t *row = &replay->running[(hash >> 24) % RUNNING_ROWS * RUNNING_COLUMNS];
    size_t free_place = RUNNING_COLUMNS - 1; /* or else the oldest, which is last */

    for (size_t i = 0; i < RUNNING_COLUMNS; i++) {
        if (row[i] == hash) {
            if (job->has_ended)
                row[i] = 0;
            return true;
        }
        if (row[i] == 0 && i < free_place)
            free_place = i;
    }
    if (!job->has_ended) {
        memmove(row + 1, row, free_place * sizeof *row);
        row[0] = hash;
    }
    return false;
}

struct owner {
    const char *name;
    struct words groups;
};

static int compare_owners(const void *left, const void *right)
{
    return strcmp(((const struct owner *)left)->name, ((const struct owner *)right)->name);
}

/* The directory is asked once for each user. NULL if memory runs out. */
static const struct owner *find_owner(struct replay *replay, const char *name)
{
    static const struct owner stranger;
    struct owner **found = tfind(&(struct owner){.name = name}, &replay->owners, compare_owners);
    struct owner *owner;

    if (found)
        return *found;
    if (replay->owner_count == MAX_OWNERS || strlen(name) > MAX_USER_NAME)
        return &stranger;
    owner = pool_array(&replay->pool, 1, sizeof *owner);
    if (!owner)
        return NULL;
    owner->name = pool_strdup(&replay->pool, name);
    if (!owner->name || !tsearch(owner, &replay->owners, compare_owners))
        return NULL;
    replay->owner_count++;
    if (replay->look_up(&replay->pool, name, &owner->groups) < 0)
        replay->unknown_users++;
    return owner;
}

/* The job's own group comes first, as for any submitter. */
static int find_submitter(struct replay *replay, const struct logged_job *job, struct pool *pool,
                          struct submitter *who)
{
    const struct owner *owner;

    *who = (struct submitter){.user = job->user};
    if (job->group && words_add(&who->groups, pool, job->group) < 0)
        return -1;
    if (!policy_needs_submitter(replay->policy))
        return 0;
    owner = find_owner(replay, job->user);
    if (!owner)
        return -1;
    for (size_t i = 0; i < owner->groups.count; i++) {
        const char *group = owner->groups.item[i];

        if (!text_equal(group, job->group) && words_add(&who->groups, pool, group) < 0)
            return -1;
    }
    return 0;
}

static int decide(const struct replay *replay, const struct logged_job *job,
                  const struct submitter *who, struct pool *pool, struct errmsg *refusal)
{
    struct resolution resolution;
    struct request request;

    if (logged_request(job, replay->policy, pool, &request, refusal) < 0)
        return -1;
    if (resolve_request(replay->policy, pool, replay->inventory, who, &request, &resolution,
                        refusal) < 0)
        return -1;
    return accounting_check_job(&replay->inventory->accounting, who->user, resolution.account,
                                resolution.qos, resolution.record.partition, refusal);
}

/* These two fail if memory runs out, which says nothing of the job. */
static int count_verdict(struct replay *replay, const struct logged_job *job,
                         const struct submitter *who, struct pool *pool, const char *file,
                         uint64_t line)
{
    struct errmsg refusal;

    if (decide(replay, job, who, pool, &refusal) == 0) {
        replay->accepted++;
        return 0;
    }
    if (strstr(refusal.text, "out of memory; try again"))
        return -1;
    return causes_add(&replay->causes, &refusal, job, file, line);
}

static int count_job(struct replay *replay, const struct logged_job *job, const char *file,
                     uint64_t line)
{
    struct pool pool = {0};
    struct submitter who;
    int result = find_submitter(replay, job, &pool, &who);

    replay->jobs++;
    if (result == 0)
        result = count_verdict(replay, job, &who, &pool, file, line);
    pool_release(&pool);
    return result;
}

int replay_next(struct replay *replay, struct job_log *log, const char *file, struct errmsg *err)
{
    struct logged_job job;
    enum job_log_line kind;

    replay->causes.pool = &replay->pool;
    if (!replay->running)
        replay->running = calloc((size_t)RUNNING_ROWS * RUNNING_COLUMNS, sizeof *replay->running);
    if (!replay->running)
        return errmsg_nomem(err);
    kind = job_log_next(log, &job, err);
    if (kind == JOB_LOG_FAILED)
        return -1;
    if (kind == JOB_LOG_END)
        return 0;
    if (kind == JOB_LOG_DAMAGED) {
        if (replay->damaged == 0)
            errmsg_format(&replay->first_damage, STATUS_FAILED, "%.400s:%" PRIu64 ": %.200s", file,
                          log->line, err->text);
        replay->damaged++;
    }
    if (kind != JOB_LOG_JOB || was_counted(replay, &job))
        return 1;
    return count_job(replay, &job, file, log->line) < 0 ? errmsg_nomem(err) : 1;
}

static void leave_to_pool(void *owner)
{
    (void)owner;
}

void replay_release(struct replay *replay)
{
    tdestroy(replay->owners, leave_to_pool);
    free(replay->running);
    pool_release(&replay->pool);
}
