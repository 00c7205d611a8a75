#include "commands/nodespec/import/partitions.h"

#include "commands/nodespec/import/hosts.h"
#include "commands/nodespec/import/values.h"
#include "lib/request/list.h"
#include "lib/request/units.h"
#include "lib/slurm/hostlist.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

const char *partition_name(const char *queue)
{
    /* To Slurm, PartitionName=DEFAULT sets the defaults of the lines below it. */
    return strcasecmp(queue, "default") == 0 ? command_printf("%s_queue", queue) : queue;
}

const struct queue *partition_queue(const struct site *site, const struct site_partition *partition)
{
    return policy_queue(site->policy, partition->queue);
}

static struct old_setting *class_setting(const struct site *site, const char *queue,
                                         const char *key)
{
    struct old_setting *own = old_settings_find(&site->settings, OLD_MAUI, "CLASSCFG", queue, key);

    return own ? own : old_settings_find(&site->settings, OLD_MAUI, "CLASSCFG", "DEFAULT", key);
}

/* Maui's settings that are a queue's here. */
static const struct {
    const char *maui, *qmgr;
} class_keys[] =
    {
        {"MAX.WCLIMIT", "resources_max.walltime"},
        {"MIN.WCLIMIT", "resources_min.walltime"},
        {"DEFAULT.WCLIMIT", "resources_default.walltime"},
        {"MAX.NODE", "resources_max.nodect"},
        {"MAXNODEPERJOB", "resources_max.nodect"},
        {"MIN.NODE", "resources_min.nodect"},
        {"MAX.PROC", "resources_max.procct"},
        {"MAXPROCPERJOB", "resources_max.procct"},
        {"MIN.PROC", "resources_min.procct"},
        {"MINPROC", "resources_min.procct"},
        {"MAX.CPUTIME", "resources_max.cput"},
},
  system_keys[] = {
      {"SYSTEMMAXJOBWALLTIME", "resources_max.walltime"},
      {"SYSTEMDEFAULTJOBWALLTIME", "resources_default.walltime"},
      {"SYSTEMMAXPROCPERJOB", "resources_max.procct"},
};

/* What Torque had for the queue, which is the server's value unless the queue has its own. */
static const struct store_entry *old_entry(const struct site *site, const char *queue,
                                           const char *key)
{
    const struct store_entry *own = NULL;

    if (queue)
        own = section_find(store_find(&site->store, queue), key);
    return own ? own : section_find(&site->store.server, key);
}

/* Where Torque and Maui both had a limit, a job had to keep to both. Of two defaults, Torque's came
 * first. */
static bool old_value_stands(const struct store_entry *entry, const struct old_setting *setting)
{
    uint64_t old, new;
    struct errmsg err;

    /* A count reads as seconds. A value that is not valid is left to site_set() to refuse. */
    if (duration_parse(setting->value, &new, &err) < 0)
        return false;
    if (duration_parse(entry->values.item[0], &old, &err) < 0)
        return true;
    if (text_after(entry->name, "resources_max"))
        return old <= new;
    return !text_after(entry->name, "resources_min") || old >= new;
}

/* A queue's maximum of 0 would refuse every job. */
static bool sets_no_limit(const struct old_setting *setting)
{
    return value_is_unlimited(setting) || text_only(setting->value, "0:");
}

static void give_queue(struct site *site, const char *queue, const char *key,
                       struct old_setting *setting)
{
    const struct store_entry *entry = old_entry(site, queue, key);
    struct errmsg err;

    if (!setting || setting->fate == FATE_LEFT)
        return;
    if (sets_no_limit(setting))
        carried(setting, "it sets no limit");
    else if (entry && old_value_stands(entry, setting))
        carried(setting, "Torque's own %s decides, as it did", key);
    else if (site_set(site, queue, key, setting->value, &err) < 0)
        unreadable(setting, command_printf("a value for %s", key));
    else
        carried(setting, "nodespec.lua: as %s", key);
}

/* A job needed its class's features as well as the properties that Torque gave it. */
static void give_features(struct site *site, const char *queue, struct old_setting *setting)
{
    static const char key[] = "resources_default.neednodes";
    const struct store_entry *entry = old_entry(site, queue, key);
    struct words features = value_items(setting, ",:[]"), all = {0};
    struct errmsg err;

    if (!setting)
        return;
    if (entry && (neednodes_is_nodespec(entry->values.item[0]) ||
                  list_names(&command_pool, entry->values.item[0], &all, &err) < 0)) {
        left(setting, "the neednodes of queue %s is no list of properties; add these to it", queue);
        return;
    }
    add_all_once(&all, &features);
    if (features.count == 0 || site_set(site, queue, key, joined(&all, ":"), &err) < 0)
        unreadable(setting, "a list of features");
    else
        carried(setting, "nodespec.lua: as %s", key);
}

static void take_class(struct site *site, const char *queue)
{
    for (size_t i = 0; i < ARRAY_SIZE(class_keys); i++)
        give_queue(site, queue, class_keys[i].qmgr, class_setting(site, queue, class_keys[i].maui));
    give_features(site, queue, class_setting(site, queue, "DEFAULT.FEATURES"));
    give_features(site, queue, class_setting(site, queue, "REQUIRED.FEATURES"));
}

/* Maui's maximum held in every queue, where here a queue's own replaces the server's. */
static void take_system_key(struct site *site, const char *key, struct old_setting *setting)
{
    give_queue(site, NULL, key, setting);
    if (!text_after(key, "resources_max"))
        return;
    for (const struct section *queue = site->store.queues; queue; queue = queue->next)
        if (!section_is_routing(queue) && section_find(queue, key))
            give_queue(site, queue->name, key, setting);
}

void partitions_take_classes(struct site *site)
{
    /* Maui never saw the jobs of a routing queue. */
    for (const struct section *queue = site->store.queues; queue; queue = queue->next)
        if (!section_is_routing(queue))
            take_class(site, queue->name);
    /* These come last, so that they do not pass for Torque's own. */
    for (size_t i = 0; i < ARRAY_SIZE(system_keys); i++)
        take_system_key(site, system_keys[i].qmgr, site_maui(site, system_keys[i].maui));
}

/* With acl_host_enable off, Maui and Moab read a queue's acl_hosts as the nodes that it runs on. */
static struct old_setting *host_list_of(const struct site *site, const char *queue)
{
    struct old_setting *enable = site_qmgr(site, queue, "acl_host_enable");
    struct old_setting *listed = class_setting(site, queue, "HOSTLIST");
    bool is_for_submit_hosts = false;

    if (value_flag(enable, &is_for_submit_hosts) && !is_for_submit_hosts)
        carried(enable, "so acl_hosts lists the queue's nodes");
    if (listed || is_for_submit_hosts)
        return listed;
    return site_qmgr(site, queue, "acl_hosts");
}

static const char *names_as_listed(const struct old_setting *listed)
{
    struct words items = value_items(listed, "+,"), names = {0};

    for (size_t i = 0; i < items.count; i++)
        if (text_is_name(items.item[i]))
            command_add(&names, items.item[i]);
    if (names.count == 0)
        return NULL;
    return command_need(hostlist_compress(&command_pool, names.item, names.count));
}

/* Maui's partitions are sets of nodes, and a class may be kept to some of them. */
static void keep_to_maui_partitions(const struct site *site, struct site_partition *partition)
{
    struct old_setting *allowed = class_setting(site, partition->queue, "PLIST");
    struct old_setting *preset = class_setting(site, partition->queue, "PDEF");
    struct words names = value_names(allowed ? allowed : preset);
    bool *members = host_set_new(site, false);

    if (names.count == 0)
        return;
    for (struct old_setting *each = site->settings.first; each; each = each->next)
        if (is_last_of_kind(each, "NODECFG") && key_is(each, "PARTITION") &&
            words_has(&names, each->value) && host_set_add_named(site, members, each->name))
            carried(each, "slurm.conf: the Nodes of the partitions whose class lists it");
    if (host_set_count(site, members) == 0)
        return;
    for (size_t i = 0; i < site->host_count; i++)
        partition->hosts[i] = partition->hosts[i] && members[i];
    carried(allowed, "slurm.conf: the Nodes of partition %s", partition->name);
    carried(preset, "slurm.conf: the Nodes of partition %s", partition->name);
}

static void choose_hosts(const struct site *site, struct site_partition *partition)
{
    const struct queue *queue = partition_queue(site, partition);
    const char *needed = queue_rules(queue, policy_server_settings(site->policy)).properties;
    struct old_setting *listed = host_list_of(site, queue->name);
    struct words properties = {0};
    struct errmsg err;

    partition->hosts = host_set_new(site, listed == NULL);
    if (listed && (!site->folder || site->host_count == 0)) {
        partition->listed_hosts = names_as_listed(listed);
        if (partition->listed_hosts) {
            carried(listed, "slurm.conf: the Nodes of partition %s", partition->name);
            return;
        }
        partition->hosts = host_set_new(site, true);
    } else if (listed) {
        host_set_add_listed(site, partition->hosts, listed);
        carried(listed, "slurm.conf: the Nodes of partition %s", partition->name);
        return;
    }
    if (needed && list_names(&command_pool, needed, &properties, &err) < 0)
        command_fail(&err);
    host_set_require(site, partition->hosts, &properties);
    /* The policy asks for the property itself, and its refusal names it. */
    if (host_set_count(site, partition->hosts) == 0)
        partition->hosts = host_set_new(site, true);
}

/* The default queue, and then those that it routes to, the nearest first. */
static struct words queues_in_routing_order(const struct site *site)
{
    const char *first = policy_server_settings(site->policy)->default_queue;
    struct words names = {0};

    if (first)
        command_add(&names, first);
    for (size_t i = 0; i < names.count; i++) {
        const struct queue *queue = policy_queue(site->policy, names.item[i]);

        if (queue && queue->routing)
            add_all_once(&names, &queue->route);
    }
    return names;
}

/* A native job that names no partition gets the default one, with no routing. So that should be
 * open to all, and take a job of any usual size. Of two such, the lower number is the better. */
static size_t default_rank(const struct site *site, const struct queue *queue,
                           const struct words *routed)
{
    const struct resource *max = queue->max.item, *min = queue->min.item;
    size_t place = words_find(routed, queue->name), faults = 0;
    bool is_closed = !queue->enabled || !queue->started;
    bool is_private = queue->users.enabled || queue->groups.enabled;
    bool is_serial = max[RES_PROCCT].amount == 1 || max[RES_NCPUS].amount == 1;

    if (is_closed || is_private)
        faults += 4;
    if (place == 0 && routed->count > 0)
        return faults * (site->partition_count + routed->count);
    if (queue->route_only && place == routed->count)
        faults += 2;
    if (is_serial || queue->defaults.item[RES_GPUS].amount)
        faults += 2;
    if (min[RES_MEM].text || min[RES_WALLTIME].text || place == routed->count)
        faults += 1;
    return faults * (site->partition_count + routed->count) + place;
}

static void choose_default(struct site *site)
{
    struct words routed = queues_in_routing_order(site);
    struct site_partition *best = NULL;
    size_t best_rank = SIZE_MAX;

    /* Only a whole site needs a default where the old server had none. */
    if (routed.count == 0 && !site->folder)
        return;
    for (size_t i = 0; i < site->partition_count; i++) {
        size_t rank = default_rank(site, partition_queue(site, &site->partitions[i]), &routed);

        if (rank < best_rank) {
            best = &site->partitions[i];
            best_rank = rank;
        }
    }
    if (best)
        best->is_default = true;
}

void partitions_plan(struct site *site)
{
    const struct queue *queue;
    size_t count = 0;

    while (policy_queue_at(site->policy, count))
        count++;
    site->partitions = new_array(count, sizeof *site->partitions);
    for (size_t i = 0; (queue = policy_queue_at(site->policy, i)); i++) {
        struct site_partition *partition = &site->partitions[site->partition_count];

        if (queue->routing || queue->partition)
            continue;
        site->partition_count++;
        partition->queue = command_printf("%s", queue->name);
        partition->name = partition_name(partition->queue);
        partition->class = credential_get(site, CLASS, partition->queue);
        choose_hosts(site, partition);
        keep_to_maui_partitions(site, partition);
    }
    choose_default(site);
}

static uint64_t maximum(const struct site *site, const struct queue *queue, enum resource_id id)
{
    return queue_limit(queue, policy_server_settings(site->policy), id, true)->amount;
}

static const char *time_text(uint64_t seconds)
{
    uint64_t minutes = howmany(seconds, 60);

    return command_printf("%" PRIu64 ":%02" PRIu64 ":00", minutes / 60, minutes % 60);
}

static void take_running_limits(struct site *site, struct site_partition *partition)
{
    static const struct {
        const char *key;
        enum limit_unit unit;
    } totals[] = {{"resources_available.ncpus", LIMIT_CPUS},
                  {"resources_available.procct", LIMIT_CPUS},
                  {"resources_available.nodect", LIMIT_NODES}};
    const char *qos = command_need((char *)qos_limits_name(&command_pool, partition->queue));
    const struct section *section = store_find(&site->store, partition->queue);
    struct qos_limits *limits = &partition->class->limits;
    uint64_t count;

    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        struct old_setting *setting = site_qmgr(site, partition->queue, entry->name);
        int scope = qos_limits_scope(entry->name);

        if (scope < 0 || !value_count(setting, &count) || count == 0)
            continue;
        lower_limit(&limits->amount[scope][LIMIT_JOBS], count);
        if (scope == LIMIT_PER_ACCOUNT)
            approximated(setting, "accounts.sh: in QOS %s, for each account and not each group",
                         qos);
        else
            carried(setting, "accounts.sh: in QOS %s", qos);
    }
    for (size_t i = 0; i < ARRAY_SIZE(totals); i++) {
        struct old_setting *setting = site_qmgr(site, partition->queue, totals[i].key);

        if (!value_count(setting, &count))
            continue;
        lower_limit(&limits->amount[LIMIT_TOTAL][totals[i].unit], count);
        carried(setting, "accounts.sh: GrpTRES in QOS %s", qos);
    }
}

/* Returns whether a job gets whole nodes. */
static bool take_node_access(const struct site *site, struct site_partition *partition)
{
    struct old_setting *policy = class_setting(site, partition->queue, "NODEACCESSPOLICY");
    const char *option = NULL;

    if (!policy)
        policy = site_maui(site, "NODEACCESSPOLICY");
    if (value_is(policy, "SHARED") || value_is(policy, "SHAREDONLY"))
        carried(policy, "jobs share nodes, as by default");
    else if (value_is(policy, "SINGLEUSER"))
        option = "ExclusiveUser=YES";
    else if (value_is(policy, "SINGLEJOB") || value_is(policy, "DEDICATED") ||
             value_is(policy, "SINGLETASK"))
        option = "OverSubscribe=EXCLUSIVE";
    if (value_is(policy, "SINGLETASK"))
        approximated(policy, "a job has its nodes to itself, but may put several tasks on one");
    if (!option)
        return false;
    command_add(&partition->options, option);
    carried(policy, "slurm.conf: %s on the partitions", option);
    return !value_is(policy, "SINGLEUSER");
}

static void take_state(struct site *site, struct site_partition *partition)
{
    const struct queue *queue = partition_queue(site, partition);
    const char *state;

    if (queue->enabled && queue->started)
        return;
    if (queue->enabled)
        state = "State=DOWN";
    else
        state = queue->started ? "State=DRAIN" : "State=INACTIVE";
    command_add(&partition->options, state);
    carried(site_qmgr(site, queue->name, queue->enabled ? "started" : "enabled"),
            "nodespec.lua, and %s on the partition; to open the queue, change both", state);
}

static void add_limits(struct site *site, struct site_partition *partition)
{
    const struct queue *queue = partition_queue(site, partition);
    uint64_t *per_job = partition->class->limits.amount[LIMIT_PER_JOB];
    struct resources defaults = {0};

    queue_fill_defaults(queue, policy_server_settings(site->policy), &defaults);
    if (defaults.item[RES_WALLTIME].amount)
        command_add(
            &partition->options,
            command_printf("DefaultTime=%s", time_text(defaults.item[RES_WALLTIME].amount)));
    take_state(site, partition);
    take_running_limits(site, partition);
    lower_limit(&per_job[LIMIT_NODES], maximum(site, queue, RES_NODECT));
    lower_limit(&per_job[LIMIT_CPUS], maximum(site, queue, RES_PROCCT));
    /* A job with whole nodes is charged all their slots, and would never fit this limit. */
    if (take_node_access(site, partition))
        per_job[LIMIT_CPUS] = 0;
}

void partitions_add_limits(struct site *site)
{
    for (size_t i = 0; i < site->partition_count; i++)
        add_limits(site, &site->partitions[i]);
}

bool queue_has_plain_groups(const struct queue *queue)
{
    const struct words *names = &queue->groups.names;

    if (!queue->groups.enabled || (queue->either_list && queue->users.enabled))
        return false;
    for (size_t i = 0; i < names->count; i++)
        if (!is_plain_name(names->item[i]))
            return false;
    return names->count > 0;
}

static const char *nodes_text(const struct site *site, const struct site_partition *partition)
{
    size_t count = host_set_count(site, partition->hosts);

    if (partition->listed_hosts)
        return partition->listed_hosts;
    if (count == site->host_count)
        return "ALL";
    return count ? host_set_text(site, partition->hosts) : "\"\"";
}

static void write_partition(const struct site *site, const struct site_partition *partition,
                            struct builder *conf)
{
    const struct queue *queue = partition_queue(site, partition);
    uint64_t seconds = maximum(site, queue, RES_WALLTIME), nodes = maximum(site, queue, RES_NODECT);

    if (nodes == 0)
        nodes = maximum(site, queue, RES_NODES);
    builder_printf(conf, "PartitionName=%s Nodes=%s", partition->name, nodes_text(site, partition));
    if (partition->is_default)
        builder_printf(conf, " Default=YES");
    if (seconds)
        builder_printf(conf, " MaxTime=%s", time_text(seconds));
    if (nodes)
        builder_printf(conf, " MaxNodes=%" PRIu64, nodes);
    if (queue_has_plain_groups(queue))
        builder_printf(conf, " AllowGroups=%s", joined(&queue->groups.names, ","));
    if (partition->accounts.count)
        builder_printf(conf, " AllowAccounts=%s", joined(&partition->accounts, ","));
    if (partition->options.count)
        builder_printf(conf, " %s", joined(&partition->options, " "));
    builder_printf(conf, "\n");
}

void partitions_write(const struct site *site, struct builder *conf)
{
    for (size_t i = 0; i < site->partition_count; i++)
        write_partition(site, &site->partitions[i], conf);
}
