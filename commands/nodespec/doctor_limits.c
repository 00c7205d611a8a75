/* doctor_limits.c: whether Slurm stands behind the policy's limits. The policy checks a
 * Torque-style job once; only a partition and its QOS hold against sbatch and scontrol. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "lib/qmgr/backing.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <sys/param.h>

static struct backing_site backing_site_of(const struct doctor_site *site)
{
    return (struct backing_site){site->policy, site->inventory, site->config->licenses};
}

/* queue is NULL for the server. */
static void check_running_limits(const struct doctor_site *site, const struct queue *queue)
{
    static const enum severity severities[] = {[BACKING_FULL] = SEVERITY_OK,
                                               [BACKING_PARTIAL] = SEVERITY_WARNING,
                                               [BACKING_NONE] = SEVERITY_ERROR};
    struct backing_site backers = backing_site_of(site);

    for (enum limit_scope scope = 0; scope < LIMIT_SCOPES; scope++) {
        struct backing backing;

        if (backing_check(&backers, queue, scope, &command_pool, &backing) < 0)
            command_need(NULL);
        if (backing.state != BACKING_NOT_NEEDED)
            doctor_report_steps(severities[backing.state], backing.finding, &backing.steps);
    }
}

/* A limit of the partition's QOS, or UINT64_MAX. The queue's own qos backs nothing, as a job from
 * sbatch does not get it. */
static uint64_t partition_limit(const struct doctor_queue *check, enum limit_kind kind,
                                const char *tres)
{
    const struct accounting *accounting = &check->site->inventory->accounting;
    const struct qos *qos = accounting_qos(accounting, check->partition->qos);
    const struct limit *limit = qos ? limits_get(&qos->limits, kind, tres) : NULL;

    return limit && accounting->enforces_limits ? limit->value : UINT64_MAX;
}

static const struct resource *maximum(const struct doctor_queue *check, enum resource_id id)
{
    return queue_limit(check->queue, check->server, id, true);
}

static void check_walltime(const struct doctor_queue *check)
{
    const struct resource *max = maximum(check, RES_WALLTIME);
    uint64_t wanted = howmany(max->amount, 60); /* both in minutes */
    uint64_t allowed = partition_limit(check, LIMIT_WALL, NULL);
    const char *fix = command_printf("set MaxTime=%" PRIu64 " (minutes) on partition %s, or give "
                                     "the queue a partition of its own",
                                     wanted, check->partition->name);
    char text[UNITS_TEXT_SIZE];

    if (check->partition->max_seconds)
        allowed = MIN(allowed, check->partition->max_seconds / 60);
    if (!wanted || allowed == wanted)
        return;
    if (allowed < wanted)
        doctor_report_queue(check, SEVERITY_WARNING,
                            command_printf("allows a walltime of %s, but its partition only %s",
                                           max->text, duration_format(60 * allowed, text)),
                            fix);
    else
        doctor_report_queue(check, SEVERITY_WARNING,
                            command_printf("no partition backs its maximum walltime of %s, so "
                                           "sbatch and scontrol can pass it",
                                           max->text),
                            fix);
}

/* The maxima for which a QOS has a limit on each job. */
static const struct size_limit {
    enum resource_id resource;
    enum limit_unit unit;
    const char *tres;
} size_limits[] = {
    {RES_NODES, LIMIT_NODES, "node"},   {RES_NODECT, LIMIT_NODES, "node"},
    {RES_PROCCT, LIMIT_CPUS, "cpu"},    {RES_PROCS, LIMIT_CPUS, "cpu"},
    {RES_NCPUS, LIMIT_CPUS, "cpu"},     {RES_MEM, LIMIT_MEGABYTES, "mem"},
    {RES_GPUS, LIMIT_GPUS, "gres/gpu"},
};

static uint64_t size_allowed(const struct doctor_queue *check, const struct size_limit *limit)
{
    uint64_t allowed = partition_limit(check, LIMIT_TRES_PER_JOB, limit->tres);

    if (limit->unit == LIMIT_NODES && check->partition->max_nodes)
        return MIN(allowed, check->partition->max_nodes);
    return allowed;
}

static void check_sizes(const struct doctor_queue *check)
{
    struct backing_site backers = backing_site_of(check->site);
    struct words unbacked = {0}, steps = {0};
    struct qos_limits needed = {0};
    uint64_t *amounts = needed.amount[LIMIT_PER_JOB];

    for (size_t i = 0; i < ARRAY_SIZE(size_limits); i++) {
        const struct size_limit *limit = &size_limits[i];
        uint64_t wanted = maximum(check, limit->resource)->amount;

        if (limit->unit == LIMIT_MEGABYTES)
            wanted = howmany(wanted, MEGABYTE);
        if (!wanted || size_allowed(check, limit) <= wanted)
            continue;
        command_add(&unbacked, resource_name(limit->resource));
        if (!amounts[limit->unit] || wanted < amounts[limit->unit])
            amounts[limit->unit] = wanted;
    }
    if (!unbacked.count)
        return;
    if (!text_equal(check->partition->name, check->queue->name))
        command_add(&steps, "give the queue a partition of its own, and run the doctor again");
    else if (backing_steps(&backers, check->partition, &needed, &command_pool, &steps) < 0)
        command_need(NULL);
    doctor_report_steps(
        SEVERITY_WARNING,
        command_printf("queue %s: no partition backs its maximum %s, so sbatch and scontrol can "
                       "pass it",
                       check->queue->name,
                       (char *)command_need(words_join(&unbacked, &command_pool, ", "))),
        &steps);
}

static bool has_counterpart(enum resource_id id)
{
    for (size_t i = 0; i < ARRAY_SIZE(size_limits); i++)
        if (size_limits[i].resource == id)
            return true;
    return id == RES_WALLTIME;
}

static void note_other_maxima(const struct doctor_queue *check)
{
    struct words names = {0};

    for (enum resource_id id = 0; id < RES_COUNT; id++)
        if (maximum(check, id)->text && !has_counterpart(id))
            command_add(&names, resource_name(id));
    if (names.count)
        doctor_report_queue(
            check, SEVERITY_OK,
            command_printf("its maximum %s holds for Torque-style jobs, and not for plain sbatch",
                           (char *)command_need(words_join(&names, &command_pool, ", "))),
            NULL);
}

/* subject is as in "queue batch". Slurm's limit is on the index, and Torque's on the count. */
static void check_array_size(const struct doctor_site *site, const char *subject, uint32_t wanted)
{
    uint32_t slurms = site->config->max_array_sz;

    if (!wanted || slurms > wanted)
        return;
    doctor_report(slurms < wanted ? SEVERITY_ERROR : SEVERITY_WARNING,
                  command_printf("%s: allows arrays of %" PRIu32 " jobs, but MaxArraySize=%" PRIu32
                                 " refuses any index from %" PRIu32 " on",
                                 subject, wanted, slurms, slurms),
                  command_printf("set MaxArraySize=%" PRIu64 " in slurm.conf, with a MaxJobCount "
                                 "well over that, and restart slurmctld",
                                 (uint64_t)wanted + 1));
}

void doctor_check_queue_limits(const struct doctor_queue *check)
{
    check_walltime(check);
    check_sizes(check);
    note_other_maxima(check);
    check_array_size(check->site, command_printf("queue %s", check->queue->name),
                     check->queue->max_array_size);
    check_running_limits(check->site, check->queue);
}

void doctor_check_limits(const struct doctor_site *site)
{
    uint32_t array_size = policy_server_settings(site->policy)->max_array_size;

    check_running_limits(site, NULL);
    check_array_size(site, "server", array_size);
    if (array_size >= site->config->max_job_cnt)
        doctor_report(SEVERITY_WARNING,
                      command_printf("server: one array of %" PRIu32 " jobs fills Slurm's "
                                     "MaxJobCount=%" PRIu32,
                                     array_size, site->config->max_job_cnt),
                      "raise MaxJobCount in slurm.conf, and restart slurmctld");
    if (!array_size)
        doctor_report(SEVERITY_OK,
                      command_printf("an array's indexes must be under MaxArraySize=%" PRIu32,
                                     site->config->max_array_sz),
                      NULL);
}
