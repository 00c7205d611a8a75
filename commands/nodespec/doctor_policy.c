/* doctor_policy.c: whether each queue can run its default job, and has Slurm behind its limits. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <sys/param.h>

struct patient {
    const struct policy *policy;
    const struct inventory *inventory;
    const struct queue *queue, *server;
    const struct partition *partition;
};

static void report(const struct patient *patient, enum severity severity, const char *finding,
                   const char *fix)
{
    doctor_report(severity, command_printf("queue %s: %s", patient->queue->name, finding), fix);
}

static void check_routes(const struct patient *patient)
{
    const struct words *route = &patient->queue->route;
    struct queue destination;
    struct errmsg err;

    if (!route->count)
        report(patient, SEVERITY_ERROR, "routes to no queue", "set its route_destinations");
    for (size_t i = 0; i < route->count; i++)
        if (policy_find_queue(patient->policy, patient->inventory, route->item[i], &destination,
                              &err) < 0)
            report(patient, SEVERITY_ERROR, command_printf("routes to %s", err.text),
                   "create that queue, or take it off the route");
}

/* Plans the job of a bare qsub, and returns its number of components. */
static size_t check_default_job(const struct patient *patient)
{
    struct plan_rules rules = queue_rules(patient->queue, patient->server);
    struct request request = {0};
    struct errmsg err;
    struct plan plan;

    queue_fill_defaults(patient->queue, patient->server, &request.resources);
    if (plan_create(&command_pool, &request, &rules, patient->inventory, patient->partition, &plan,
                    &err) < 0) {
        report(patient, SEVERITY_ERROR, command_printf("its defaults can never run: %s", err.text),
               command_printf("change the defaults, or the nodes and limits of partition %s",
                              patient->partition->name));
        return 0;
    }
    if (queue_check_limits(patient->queue, patient->server, &request.resources, &err) < 0)
        report(patient,
               resources_have_shape(&request.resources) ? SEVERITY_ERROR : SEVERITY_WARNING,
               command_printf("a job with only the defaults is refused: %s", err.text),
               "give it default nodes that lie within its limits");
    else
        report(patient, SEVERITY_OK,
               command_printf("its default job can run in partition %s", patient->partition->name),
               NULL);
    return plan.count;
}

/* Torque shares a node among jobs that name no memory. Slurm would give the first all of it. */
static void check_default_memory(const struct patient *patient)
{
    const struct partition *partition = patient->partition;
    struct resources defaults = {0};

    queue_fill_defaults(patient->queue, patient->server, &defaults);
    if (partition->counts_memory && !partition->default_memory.mb && !partition->exclusive &&
        !resources_have_memory(&defaults))
        report(patient, SEVERITY_WARNING,
               "a job that names no memory takes all of its nodes' memory, so none shares them",
               command_printf("set DefMemPerCPU on partition %s, or give the queue a default pmem",
                              partition->name));
}

static void check_ranges(const struct patient *patient)
{
    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        const struct resource *min = queue_limit(patient->queue, patient->server, id, false);
        const struct resource *max = queue_limit(patient->queue, patient->server, id, true);
        const struct resource *preset = &patient->queue->defaults.item[id];

        if (min->text && max->text && min->amount > max->amount)
            report(patient, SEVERITY_ERROR,
                   command_printf("its minimum %s is over its maximum", resource_name(id)),
                   "change one of them");
        else if (preset->text && max->text && preset->amount > max->amount &&
                 !resource_is(id, RESOURCE_SHAPE | RESOURCE_SITE))
            report(patient, SEVERITY_WARNING,
                   command_printf("its default %s is over its maximum, so jobs get %s",
                                  resource_name(id), max->text),
                   "lower the default, or raise the maximum");
    }
}

static void check_walltime(const struct patient *patient)
{
    const struct resource *max = queue_limit(patient->queue, patient->server, RES_WALLTIME, true);
    uint64_t backed = patient->partition->max_seconds, wanted = roundup(max->amount, 60);
    const char *fix = command_printf("set MaxTime=%" PRIu64 " (minutes) on partition %s, or give "
                                     "the queue a partition or QOS of its own",
                                     wanted / 60, patient->partition->name);
    char text[UNITS_TEXT_SIZE];

    if (backed && backed < wanted)
        report(patient, SEVERITY_WARNING,
               command_printf("allows a walltime of %s, but its partition only %s", max->text,
                              duration_format(backed, text)),
               fix);
    else if (wanted && backed != wanted && !patient->queue->qos)
        report(patient, SEVERITY_WARNING,
               command_printf("no partition backs its maximum walltime of %s, so sbatch and "
                              "scontrol can pass it",
                              max->text),
               fix);
}

/* Slurm holds a partition's MaxNodes against each component, and has nothing else for a whole job
 * outside a QOS. */
static void check_other_limits(const struct patient *patient)
{
    uint32_t max_nodes = patient->partition->max_nodes;
    struct builder unbacked = {0};
    const char *names;

    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        const struct resource *max = queue_limit(patient->queue, patient->server, id, true);
        bool by_partition =
            (id == RES_NODES || id == RES_NODECT) && max_nodes && max_nodes <= max->amount;

        if (max->text && id != RES_WALLTIME && !by_partition)
            builder_join(&unbacked, ", ", resource_name(id));
    }
    names = command_need(builder_finish(&unbacked, &command_pool));
    if (*names && !patient->queue->qos)
        report(patient, SEVERITY_WARNING,
               command_printf(
                   "no partition backs its maximum %s, so sbatch and scontrol can pass it", names),
               "set MaxNodes on its partition, or give the queue a qos with MaxTRESPerJob");
}

static void check_lists(const struct patient *patient)
{
    partition_info_msg_t *reply;
    bool backed = false;

    if ((!patient->queue->users.enabled && !patient->queue->groups.enabled) ||
        slurm_load_partitions(0, &reply, SHOW_ALL) != SLURM_SUCCESS)
        return;
    for (uint32_t i = 0; i < reply->record_count; i++) {
        const partition_info_t *info = &reply->partition_array[i];

        if (text_equal(info->name, patient->partition->name))
            backed = (info->allow_groups && !text_equal(info->allow_groups, "ALL")) ||
                     (info->allow_accounts && !text_equal(info->allow_accounts, "ALL"));
    }
    slurm_free_partition_info_msg(reply);
    if (!backed)
        report(patient, SEVERITY_WARNING,
               "no partition backs its lists of users and groups, so anyone can reach its nodes",
               command_printf("set AllowGroups or AllowAccounts on partition %s",
                              patient->partition->name));
}

static size_t check_queue(struct patient *patient)
{
    const struct queue *queue = patient->queue;
    struct errmsg err;

    if (!queue->enabled || !queue->started)
        report(patient, SEVERITY_WARNING,
               queue->enabled ? "is not started, so its jobs do not run"
                              : "is not enabled, so it takes no jobs",
               command_printf(
                   "if that is not meant, qmgr -c 'set queue %s enabled = True, started = True'",
                   queue->name));
    if (queue->routing) {
        check_routes(patient);
        return 0;
    }
    patient->partition = queue_partition(queue, patient->inventory, &err);
    if (!patient->partition) {
        doctor_report(SEVERITY_ERROR, err.text, "add a PartitionName line to slurm.conf");
        return 0;
    }
    check_ranges(patient);
    check_default_memory(patient);
    check_walltime(patient);
    check_other_limits(patient);
    check_lists(patient);
    return check_default_job(patient);
}

size_t doctor_check_queues(const struct policy *policy, const struct inventory *inventory)
{
    struct patient patient = {policy, inventory, NULL, policy_server_settings(policy), NULL};
    size_t most = 0, components;
    struct queue queue;
    struct errmsg err;

    if (policy_find_queue(policy, inventory, NULL, &queue, &err) < 0)
        doctor_report(SEVERITY_ERROR, command_printf("a bare qsub is refused: %s", err.text),
                      "qmgr -c 'set server default_queue = NAME'");
    else
        doctor_report(SEVERITY_OK, command_printf("the default queue is %s", queue.name), NULL);
    for (size_t i = 0; (patient.queue = policy_queue_at(policy, i)); i++) {
        components = check_queue(&patient);
        most = MAX(most, components);
    }
    for (size_t i = 0; i < inventory->partition_count; i++) {
        queue = queue_open(inventory->partitions[i].name);
        patient.queue = &queue;
        components = policy_queue(policy, queue.name) ? 0 : check_queue(&patient);
        most = MAX(most, components);
    }
    return most;
}
