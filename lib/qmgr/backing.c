#include "lib/qmgr/backing.h"

#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define JOB_TRES "license/" JOB_LICENCE
#define NO_LIMIT UINT64_MAX

/* Slurm has two ways to count: whole jobs by their licence, and components by itself. */
static const struct {
    const char *setting;
    size_t offset; /* in struct queue */
    enum limit_kind of_licences, of_components;
} scopes[LIMIT_SCOPES] = {
    [LIMIT_TOTAL] = {"max_running", offsetof(struct queue, max_running), LIMIT_GRP_TRES,
                     LIMIT_GRP_JOBS},
    [LIMIT_PER_USER] = {"max_user_run", offsetof(struct queue, max_user_run), LIMIT_TRES_PER_USER,
                        LIMIT_JOBS_PER_USER},
    [LIMIT_PER_ACCOUNT] = {"max_group_run", offsetof(struct queue, max_group_run),
                           LIMIT_TRES_PER_ACCOUNT, LIMIT_JOBS_PER_ACCOUNT},
};

struct check {
    const struct backing_site *site;
    const struct accounting *accounting;
    const struct partition *partition; /* NULL for the server */
    enum limit_scope scope;
    uint32_t wanted;
    struct pool *pool;
};

static bool has_job_licence(const struct backing_site *site)
{
    for (const char *item = site->licences; item && *item; item += strspn(item, ",;")) {
        const char *rest = text_after(item, JOB_LICENCE);

        if (rest && (*rest == ':' || *rest == '='))
            return true;
        item += strcspn(item, ",;");
    }
    return false;
}

static uint64_t value_of(const struct limits *limits, enum limit_kind kind, const char *tres)
{
    const struct limit *limit = limits_get(limits, kind, tres);

    return limit ? limit->value : NO_LIMIT;
}

/* The most jobs that a QOS, which may be NULL, lets run. */
static uint64_t allowed_by(const struct check *check, const struct qos *qos)
{
    uint64_t most;

    if (!qos || !check->accounting->enforces_limits)
        return NO_LIMIT;
    most = value_of(&qos->limits, scopes[check->scope].of_components, NULL);
    if (has_job_licence(check->site))
        most = MIN(most, value_of(&qos->limits, scopes[check->scope].of_licences, JOB_TRES));
    return most;
}

/* Whether jobs can have a QOS as their own. If the associations are hidden, that is a guess. */
static bool is_for_jobs(const struct check *check, const struct qos *qos)
{
    const struct accounting *accounting = check->accounting;
    const struct inventory *inventory = check->site->inventory;

    for (size_t i = 0; i < accounting->association_count; i++)
        if (association_may_use(accounting, accounting->by_user[i], qos))
            return true;
    if (accounting->enforces_qos)
        return false;
    for (size_t i = 0; i < inventory->partition_count; i++)
        if (accounting_qos(accounting, inventory->partitions[i].qos) == qos)
            return false;
    return true;
}

/* The most that a job can find allowed, whichever QOS it names. */
static uint64_t allowed_by_every_qos(const struct check *check)
{
    uint64_t most = 0;
    bool found = false;

    for (size_t i = 0; i < check->accounting->qos_count; i++) {
        if (!is_for_jobs(check, &check->accounting->qos[i]))
            continue;
        most = MAX(most, allowed_by(check, &check->accounting->qos[i]));
        found = true;
    }
    return found ? most : NO_LIMIT;
}

static bool counts_jobs(const struct qos_limits *limits)
{
    for (int scope = 0; scope < LIMIT_SCOPES; scope++)
        if (limits->amount[scope][LIMIT_JOBS])
            return true;
    return false;
}

static int add_settings(const struct backing_site *site, const struct qos_limits *limits,
                        struct pool *pool, struct words *steps)
{
    const struct accounting *accounting = &site->inventory->accounting;

    if (!accounting->qos_count &&
        words_add(steps, pool,
                  "run slurmdbd, and set AccountingStorageType=accounting_storage/slurmdbd") < 0)
        return -1;
    if (!accounting->enforces_limits &&
        words_add(steps, pool,
                  "add limits to AccountingStorageEnforce in slurm.conf, once every user has an "
                  "account, and restart slurmctld") < 0)
        return -1;
    if (!counts_jobs(limits) || has_job_licence(site))
        return 0;
    return words_add(steps, pool,
                     "set Licenses=" JOB_LICENCE ":1000000 and AccountingStorageTRES=" JOB_TRES
                     " in slurm.conf, and restart slurmctld");
}

static int add_qos(const struct backing_site *site, const char *qos,
                   const struct qos_limits *limits, struct pool *pool, struct words *steps)
{
    if (!qos)
        return -1;
    if (!accounting_qos(&site->inventory->accounting, qos) && strcmp(qos, QOS_USUAL) != 0 &&
        words_add(steps, pool, pool_printf(pool, "sacctmgr -i add qos %s", qos)) < 0)
        return -1;
    return words_add(steps, pool, qos_limits_command(pool, qos, limits));
}

int backing_steps(const struct backing_site *site, const struct partition *partition,
                  const struct qos_limits *limits, struct pool *pool, struct words *steps)
{
    const char *name = partition->name;
    const char *qos = partition->qos ? partition->qos : qos_limits_name(pool, name);

    if (add_settings(site, limits, pool, steps) < 0 || add_qos(site, qos, limits, pool, steps) < 0)
        return -1;
    if (partition->qos)
        return 0;
    if (words_add(steps, pool,
                  pool_printf(pool, "scontrol update PartitionName=%s QOS=%s", name, qos)) < 0)
        return -1;
    return words_add(
        steps, pool,
        pool_printf(pool, "add QOS=%s to partition %s in slurm.conf, so that it lasts", qos, name));
}

/* A limit on a partition that the queue only borrows would count other queues' jobs too. */
static int steps_for_own_qos(const struct check *check, const struct queue *queue,
                             const struct qos_limits *limits, struct words *steps)
{
    struct pool *pool = check->pool;
    const char *qos = queue->qos ? queue->qos : qos_limits_name(pool, queue->name);

    if (add_settings(check->site, limits, pool, steps) < 0 ||
        add_qos(check->site, qos, limits, pool, steps) < 0)
        return -1;
    if (queue->qos)
        return 0;
    if (words_add(steps, pool,
                  pool_printf(pool, "sacctmgr -i modify account root set QOS+=%s", qos)) < 0)
        return -1;
    return words_add(steps, pool,
                     pool_printf(pool, "qmgr -c 'set queue %s qos = %s'", queue->name, qos));
}

/* Slurm has no limit above the QOS, so the server's goes on each one that jobs can have. */
static int steps_for_server(const struct check *check, const struct qos_limits *limits,
                            struct words *steps)
{
    const struct accounting *accounting = check->accounting;

    if (add_settings(check->site, limits, check->pool, steps) < 0)
        return -1;
    if (!accounting->qos_count)
        return add_qos(check->site, QOS_USUAL, limits, check->pool, steps);
    for (size_t i = 0; i < accounting->qos_count; i++) {
        const struct qos *qos = &accounting->qos[i];

        if (is_for_jobs(check, qos) && allowed_by(check, qos) != check->wanted &&
            add_qos(check->site, qos->name, limits, check->pool, steps) < 0)
            return -1;
    }
    return 0;
}

static bool has_own_partition(const struct check *check, const struct queue *queue)
{
    const char *name = check->partition->name;

    if (strcmp(name, queue->name) == 0)
        return true;
    /* Where the policy has no queue of its name, the partition is only the way in for sbatch. */
    if (!queue->partition || check->partition->is_default ||
        policy_queue(check->site->policy, name))
        return false;
    for (size_t i = 0; policy_queue_at(check->site->policy, i); i++) {
        const struct queue *other = policy_queue_at(check->site->policy, i);

        if (strcmp(other->name, queue->name) != 0 && text_equal(other->partition, name))
            return false;
    }
    return true;
}

static int add_steps(const struct check *check, const struct queue *queue, struct words *steps)
{
    struct qos_limits limits = {0};

    limits.amount[check->scope][LIMIT_JOBS] = check->wanted;
    if (!queue)
        return steps_for_server(check, &limits, steps);
    if (has_own_partition(check, queue))
        return backing_steps(check->site, check->partition, &limits, check->pool, steps);
    return steps_for_own_qos(check, queue, &limits, steps);
}

/* Sets the state, and returns the end of the finding. NULL if memory runs out. */
static const char *judge(const struct check *check, const struct queue *queue,
                         struct backing *backing)
{
    const struct accounting *accounting = check->accounting;
    uint64_t for_all = NO_LIMIT, by_own_qos = NO_LIMIT;

    /* Of the partition's QOS and the job's, the first that has such a limit decides. */
    if (queue)
        for_all = allowed_by(check, accounting_qos(accounting, check->partition->qos));
    if (queue && for_all == NO_LIMIT)
        by_own_qos = allowed_by(check, accounting_qos(accounting, queue->qos));
    if (for_all == NO_LIMIT)
        for_all = allowed_by_every_qos(check);

    backing->state = BACKING_PARTIAL;
    if (MIN(for_all, by_own_qos) < check->wanted)
        return pool_printf(check->pool, "is not reached, as a QOS allows only %" PRIu64,
                           MIN(for_all, by_own_qos));
    if (by_own_qos == check->wanted && for_all != check->wanted)
        return "holds through the queue's qos, so sbatch and -l qos= can pass it";
    backing->state = BACKING_FULL;
    if (for_all == check->wanted)
        return "is in force";
    backing->state = BACKING_NONE;
    return "is not in force, as no QOS backs it";
}

int backing_check(const struct backing_site *site, const struct queue *queue,
                  enum limit_scope scope, struct pool *pool, struct backing *backing)
{
    const struct queue *holder = queue ? queue : policy_server_settings(site->policy);
    struct check check = {site, &site->inventory->accounting, NULL, scope, 0, pool};
    struct errmsg ignored;
    const char *verdict;

    *backing = (struct backing){.setting = scopes[scope].setting};
    if (!backing->setting)
        return 0;
    check.wanted = *(const uint32_t *)((const char *)holder + scopes[scope].offset);
    if (queue && !queue->routing)
        check.partition = queue_partition(queue, site->inventory, &ignored);
    /* No job runs in a routing queue, or in one that has no partition. */
    if (!check.wanted || (queue && !check.partition))
        return 0;
    verdict = judge(&check, queue, backing);
    if (!verdict)
        return -1;
    backing->finding =
        pool_printf(pool, "%s%s: %s = %" PRIu32 " %s", queue ? "queue " : "server",
                    queue ? queue->name : "", backing->setting, check.wanted, verdict);
    if (!backing->finding)
        return -1;
    if (backing->state == BACKING_FULL)
        return 0;
    if (queue && allowed_by(&check, accounting_qos(check.accounting, queue->qos)) == check.wanted &&
        !has_own_partition(&check, queue))
        return words_add(&backing->steps, pool, "give the queue a partition of its own");
    return add_steps(&check, queue, &backing->steps);
}
