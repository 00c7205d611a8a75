/* doctor_policy.c: whether each queue can run the job that its defaults make. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <sys/param.h>

static void check_routes(const struct doctor_queue *check)
{
    const struct words *route = &check->queue->route;
    struct queue destination;
    struct errmsg err;

    if (!route->count)
        doctor_report_queue(check, SEVERITY_ERROR, "routes to no queue",
                            "set its route_destinations");
    for (size_t i = 0; i < route->count; i++)
        if (policy_find_queue(check->site->policy, check->site->inventory, route->item[i],
                              &destination, &err) < 0)
            doctor_report_queue(check, SEVERITY_ERROR, command_printf("routes to %s", err.text),
                                "create that queue, or take it off the route");
}

static bool is_destination(const struct doctor_queue *check)
{
    for (size_t i = 0; i < check->site->queue_count; i++) {
        const struct queue *other = &check->site->queues[i];

        if (other->routing && words_has(&other->route, check->queue->name))
            return true;
    }
    return check->queue->route_only;
}

/* A queue for large jobs is meant to refuse a job with only the server's defaults. */
static void report_refused_defaults(const struct doctor_queue *check, const struct errmsg *why)
{
    const char *finding = command_printf("a job with only the defaults is refused: %s", why->text);
    const char *fix = "give it default nodes that lie within its limits";

    if (resources_have_shape(&check->queue->defaults))
        doctor_report_queue(check, SEVERITY_ERROR, finding, fix);
    else if (is_destination(check))
        doctor_report_queue(check, SEVERITY_OK, "routing gives it only jobs that fit its limits",
                            NULL);
    else
        doctor_report_queue(check, SEVERITY_WARNING, finding, fix);
}

/* Plans the job of a bare qsub, and returns its number of components. */
static size_t check_default_job(const struct doctor_queue *check)
{
    struct plan_rules rules = queue_rules(check->queue, check->server);
    const char *partition = check->partition->name;
    struct request request = {0};
    struct errmsg err;
    struct plan plan;

    queue_fill_defaults(check->queue, check->server, &request.resources);
    if (queue_check_limits(check->queue, check->server, &request.resources, &err) < 0) {
        report_refused_defaults(check, &err);
        return 0;
    }
    if (plan_create(&command_pool, &request, &rules, check->site->inventory, check->partition,
                    &plan, &err) < 0) {
        doctor_report_queue(
            check, SEVERITY_ERROR, command_printf("its defaults can never run: %s", err.text),
            command_printf("change the defaults, or the nodes and limits of partition %s",
                           partition));
        return 0;
    }
    doctor_report_queue(check, SEVERITY_OK,
                        command_printf("its default job can run in partition %s", partition), NULL);
    return plan.count;
}

/* Torque shares a node among jobs that name no memory. Slurm would give the first all of it. */
static void check_default_memory(const struct doctor_queue *check)
{
    const struct partition *partition = check->partition;
    struct resources defaults = {0};

    queue_fill_defaults(check->queue, check->server, &defaults);
    if (partition->counts_memory && !partition->default_memory.mb && !partition->exclusive &&
        !resources_have_memory(&defaults))
        doctor_report_queue(
            check, SEVERITY_WARNING,
            "a job that names no memory takes all of its nodes' memory, so none shares them",
            command_printf("set DefMemPerCPU on partition %s, or give the queue a default pmem",
                           partition->name));
}

/* The time that Slurm gives a job which names none; 0 for no limit. */
static uint64_t time_from_slurm(const struct doctor_queue *check)
{
    const struct partition *partition = check->partition;
    const struct qos *qos = accounting_qos(&check->site->inventory->accounting, partition->qos);
    const struct limit *wall = qos ? limits_get(&qos->limits, LIMIT_WALL, NULL) : NULL;

    if (partition->default_seconds)
        return partition->default_seconds;
    if (partition->max_seconds)
        return partition->max_seconds;
    return wall ? 60 * wall->value : 0;
}

static void check_default_walltime(const struct doctor_queue *check)
{
    uint64_t seconds = time_from_slurm(check);
    struct resources defaults = {0};
    char text[UNITS_TEXT_SIZE];

    queue_fill_defaults(check->queue, check->server, &defaults);
    if (defaults.item[RES_WALLTIME].text ||
        queue_limit(check->queue, check->server, RES_WALLTIME, true)->text)
        return;
    if (seconds)
        doctor_report_queue(check, SEVERITY_OK,
                            command_printf("its partition ends a job with no walltime after %s",
                                           duration_format(seconds, text)),
                            NULL);
    else
        doctor_report_queue(
            check, SEVERITY_WARNING,
            "a job with no walltime has no limit, so backfill cannot plan around it, and it "
            "cannot start on nodes that have a reservation ahead",
            command_printf("qmgr -c 'set queue %s resources_default.walltime = 24:00:00'",
                           check->queue->name));
}

static void check_ranges(const struct doctor_queue *check)
{
    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        const struct resource *min = queue_limit(check->queue, check->server, id, false);
        const struct resource *max = queue_limit(check->queue, check->server, id, true);
        const struct resource *preset = &check->queue->defaults.item[id];

        if (min->text && max->text && min->amount > max->amount)
            doctor_report_queue(
                check, SEVERITY_ERROR,
                command_printf("its minimum %s is over its maximum", resource_name(id)),
                "change one of them");
        else if (preset->text && max->text && preset->amount > max->amount &&
                 !resource_is(id, RESOURCE_SHAPE | RESOURCE_SITE))
            doctor_report_queue(check, SEVERITY_WARNING,
                                command_printf("its default %s is over its maximum, so jobs get %s",
                                               resource_name(id), max->text),
                                "lower the default, or raise the maximum");
    }
}

static void check_state(const struct doctor_queue *check)
{
    const struct queue *queue = check->queue;
    const char *fix = command_printf(
        "if that is not meant, qmgr -c 'set queue %s enabled = True, started = True'", queue->name);

    if (!queue->enabled)
        doctor_report_queue(check, SEVERITY_WARNING, "is not enabled, so it takes no jobs", fix);
    else if (!queue->started)
        doctor_report_queue(check, SEVERITY_WARNING, "is not started, so its jobs do not run", fix);
}

static void check_partition_state(const struct doctor_queue *check)
{
    if (!check->info || check->info->state_up == PARTITION_UP)
        return;
    if (check->queue->enabled && check->queue->started)
        doctor_report_queue(
            check, SEVERITY_WARNING,
            command_printf("is open, but its partition %s is not up", check->partition->name),
            command_printf("if that is not meant, scontrol update PartitionName=%s State=UP",
                           check->partition->name));
}

static const partition_info_t *find_info(const struct doctor_site *site, const char *name)
{
    for (uint32_t i = 0; i < site->partitions->record_count; i++)
        if (text_equal(site->partitions->partition_array[i].name, name))
            return &site->partitions->partition_array[i];
    return NULL;
}

static size_t check_queue(const struct doctor_site *site, const struct queue *queue)
{
    struct doctor_queue check = {
        .site = site, .queue = queue, .server = policy_server_settings(site->policy)};
    struct errmsg err;

    check_state(&check);
    if (queue->routing) {
        check_routes(&check);
        return 0;
    }
    check.partition = queue_partition(queue, site->inventory, &err);
    if (!check.partition) {
        doctor_report(SEVERITY_ERROR, err.text, "add a PartitionName line to slurm.conf");
        return 0;
    }
    check.info = find_info(site, check.partition->name);
    check_partition_state(&check);
    check_ranges(&check);
    check_default_memory(&check);
    check_default_walltime(&check);
    doctor_check_queue_limits(&check);
    doctor_check_queue_accounts(&check);
    return check_default_job(&check);
}

static void check_default_queue(const struct doctor_site *site)
{
    struct queue queue;
    struct errmsg err;

    if (policy_find_queue(site->policy, site->inventory, NULL, &queue, &err) < 0)
        doctor_report(SEVERITY_ERROR, command_printf("a bare qsub is refused: %s", err.text),
                      "qmgr -c 'set server default_queue = NAME'");
    else if (queue.route_only)
        doctor_report(SEVERITY_ERROR,
                      command_printf("a bare qsub is refused: the default queue %s takes only "
                                     "routed jobs",
                                     queue.name),
                      "qmgr -c 'set server default_queue = NAME'");
    else
        doctor_report(SEVERITY_OK, command_printf("the default queue is %s", queue.name), NULL);
}

size_t doctor_check_queues(const struct doctor_site *site)
{
    size_t most = 0;

    check_default_queue(site);
    if (policy_server_settings(site->policy)->paused)
        doctor_report(SEVERITY_WARNING, "server: scheduling is False, so no job starts",
                      "if that is not meant, qmgr -c 'set server scheduling = True'");
    for (size_t i = 0; i < site->queue_count; i++) {
        size_t components = check_queue(site, &site->queues[i]);

        most = MAX(most, components);
    }
    return most;
}
