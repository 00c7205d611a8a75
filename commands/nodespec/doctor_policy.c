/* doctor_policy.c: whether each queue can run its default job, and has Slurm behind its limits. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <sys/param.h>

struct queue_check {
    const struct policy *policy;
    const struct inventory *inventory;
    const struct queue *queue, *server;
    const struct partition *partition;
};

static void report(const struct queue_check *check, enum severity severity, const char *finding,
                   const char *fix)
{
    doctor_report(severity, command_printf("queue %s: %s", check->queue->name, finding), fix);
}

static void check_routes(const struct queue_check *check)
{
    const struct words *route = &check->queue->route;
    struct queue destination;
    struct errmsg err;

    if (!route->count)
        report(check, SEVERITY_ERROR, "routes to no queue", "set its route_destinations");
    for (size_t i = 0; i < route->count; i++)
        if (policy_find_queue(check->policy, check->inventory, route->item[i], &destination, &err) <
            0)
            report(check, SEVERITY_ERROR, command_printf("routes to %s", err.text),
                   "create that queue, or take it off the route");
}

/* Plans the job of a bare qsub, and returns its number of components. */
static size_t check_default_job(const struct queue_check *check)
{
    struct plan_rules rules = queue_rules(check->queue, check->server);
    struct request request = {0};
    struct errmsg err;
    struct plan plan;

    queue_fill_defaults(check->queue, check->server, &request.resources);
    if (plan_create(&command_pool, &request, &rules, check->inventory, check->partition, &plan,
                    &err) < 0) {
        report(check, SEVERITY_ERROR, command_printf("its defaults can never run: %s", err.text),
               command_printf("change the defaults, or the nodes and limits of partition %s",
                              check->partition->name));
        return 0;
    }
    if (queue_check_limits(check->queue, check->server, &request.resources, &err) < 0)
        report(check, resources_have_shape(&request.resources) ? SEVERITY_ERROR : SEVERITY_WARNING,
               command_printf("a job with only the defaults is refused: %s", err.text),
               "give it default nodes that lie within its limits");
    else
        report(check, SEVERITY_OK,
               command_printf("its default job can run in partition %s", check->partition->name),
               NULL);
    return plan.count;
}

/* Torque shares a node among jobs that name no memory. Slurm would give the first all of it. */
static void check_default_memory(const struct queue_check *check)
{
    const struct partition *partition = check->partition;
    struct resources defaults = {0};

    queue_fill_defaults(check->queue, check->server, &defaults);
    if (partition->counts_memory && !partition->default_memory.mb && !partition->exclusive &&
        !resources_have_memory(&defaults))
        report(check, SEVERITY_WARNING,
               "a job that names no memory takes all of its nodes' memory, so none shares them",
               command_printf("set DefMemPerCPU on partition %s, or give the queue a default pmem",
                              partition->name));
}

static void check_ranges(const struct queue_check *check)
{
    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        const struct resource *min = queue_limit(check->queue, check->server, id, false);
        const struct resource *max = queue_limit(check->queue, check->server, id, true);
        const struct resource *preset = &check->queue->defaults.item[id];

        if (min->text && max->text && min->amount > max->amount)
            report(check, SEVERITY_ERROR,
                   command_printf("its minimum %s is over its maximum", resource_name(id)),
                   "change one of them");
        else if (preset->text && max->text && preset->amount > max->amount &&
                 !resource_is(id, RESOURCE_SHAPE | RESOURCE_SITE))
            report(check, SEVERITY_WARNING,
                   command_printf("its default %s is over its maximum, so jobs get %s",
                                  resource_name(id), max->text),
                   "lower the default, or raise the maximum");
    }
}

static void check_walltime(const struct queue_check *check)
{
    const struct resource *max = queue_limit(check->queue, check->server, RES_WALLTIME, true);
    uint64_t backed = check->partition->max_seconds, wanted = roundup(max->amount, 60);
    const char *fix = command_printf("set MaxTime=%" PRIu64 " (minutes) on partition %s, or give "
                                     "the queue a partition or QOS of its own",
                                     wanted / 60, check->partition->name);
    char text[UNITS_TEXT_SIZE];

    if (backed && backed < wanted)
        report(check, SEVERITY_WARNING,
               command_printf("allows a walltime of %s, but its partition only %s", max->text,
                              duration_format(backed, text)),
               fix);
    else if (wanted && backed != wanted && !check->queue->qos)
        report(check, SEVERITY_WARNING,
               command_printf("no partition backs its maximum walltime of %s, so sbatch and "
                              "scontrol can pass it",
                              max->text),
               fix);
}

/* Slurm holds a partition's MaxNodes against each component, and has nothing else for a whole job
 * outside a QOS. */
static void check_other_limits(const struct queue_check *check)
{
    uint32_t max_nodes = check->partition->max_nodes;
    struct builder unbacked = {0};
    const char *names;

    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        const struct resource *max = queue_limit(check->queue, check->server, id, true);
        bool by_partition =
            (id == RES_NODES || id == RES_NODECT) && max_nodes && max_nodes <= max->amount;

        if (max->text && id != RES_WALLTIME && !by_partition)
            builder_join(&unbacked, ", ", resource_name(id));
    }
    names = command_need(builder_finish(&unbacked, &command_pool));
    if (*names && !check->queue->qos)
        report(check, SEVERITY_WARNING,
               command_printf(
                   "no partition backs its maximum %s, so sbatch and scontrol can pass it", names),
               "set MaxNodes on its partition, or give the queue a qos with MaxTRESPerJob");
}

static void check_lists(const struct queue_check *check)
{
    partition_info_msg_t *reply;
    bool backed = false;

    if ((!check->queue->users.enabled && !check->queue->groups.enabled) ||
        slurm_load_partitions(0, &reply, SHOW_ALL) != SLURM_SUCCESS)
        return;
    for (uint32_t i = 0; i < reply->record_count; i++) {
        const partition_info_t *info = &reply->partition_array[i];

        if (text_equal(info->name, check->partition->name))
            backed = (info->allow_groups && !text_equal(info->allow_groups, "ALL")) ||
                     (info->allow_accounts && !text_equal(info->allow_accounts, "ALL"));
    }
    slurm_free_partition_info_msg(reply);
    if (!backed)
        report(check, SEVERITY_WARNING,
               "no partition backs its lists of users and groups, so anyone can reach its nodes",
               command_printf("set AllowGroups or AllowAccounts on partition %s",
                              check->partition->name));
}

static size_t check_queue(struct queue_check *check)
{
    const struct queue *queue = check->queue;
    struct errmsg err;

    if (!queue->enabled || !queue->started)
        report(check, SEVERITY_WARNING,
               queue->enabled ? "is not started, so its jobs do not run"
                              : "is not enabled, so it takes no jobs",
               command_printf(
                   "if that is not meant, qmgr -c 'set queue %s enabled = True, started = True'",
                   queue->name));
    if (queue->routing) {
        check_routes(check);
        return 0;
    }
    check->partition = queue_partition(queue, check->inventory, &err);
    if (!check->partition) {
        doctor_report(SEVERITY_ERROR, err.text, "add a PartitionName line to slurm.conf");
        return 0;
    }
    check_ranges(check);
    check_default_memory(check);
    check_walltime(check);
    check_other_limits(check);
    check_lists(check);
    return check_default_job(check);
}

size_t doctor_check_queues(const struct policy *policy, const struct inventory *inventory)
{
    struct queue_check check = {policy, inventory, NULL, policy_server_settings(policy), NULL};
    size_t most = 0, components;
    struct words names = {0};
    struct queue queue;
    struct errmsg err;

    if (policy_find_queue(policy, inventory, NULL, &queue, &err) < 0)
        doctor_report(SEVERITY_ERROR, command_printf("a bare qsub is refused: %s", err.text),
                      "qmgr -c 'set server default_queue = NAME'");
    else
        doctor_report(SEVERITY_OK, command_printf("the default queue is %s", queue.name), NULL);
    if (policy_queue_names(policy, inventory, &command_pool, &names) < 0)
        command_need(NULL);
    check.queue = &queue;
    for (size_t i = 0; i < names.count; i++) {
        if (policy_find_queue(policy, inventory, names.item[i], &queue, &err) < 0)
            command_fail(&err);
        components = check_queue(&check);
        most = MAX(most, components);
    }
    return most;
}
