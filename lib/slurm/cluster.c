#include "lib/slurm/cluster.h"

#include "lib/slurm/accounts.h"
#include "lib/slurm/compat.h"
#include "lib/slurm/error.h"
#include "lib/slurm/hostlist.h"
#include "lib/slurm/reservation.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

const char *const cluster_backfill_counts[] = {"bf_max_job_test",  "bf_max_job_user",
                                               "bf_max_job_part",  "bf_max_job_user_part",
                                               "bf_max_job_assoc", NULL};

/* What the controller answered. */
struct replies {
    struct pool pool;
    slurm_conf_t *config;
    node_info_msg_t *nodes;
    partition_info_msg_t *partitions;
    reserve_info_msg_t *reservations;
    long *position; /* for each of Slurm's nodes, its place in the facts; -1 if it has none */
};

void cluster_connect(void)
{
    slurm_init(NULL);
}

const char *cluster_name(void)
{
    return slurm_conf.cluster_name;
}

char *cluster_config_folder(struct pool *pool)
{
    const char *path = slurm_conf.slurm_conf, *slash = strrchr(path, '/');

    if (!slash)
        return pool_strdup(pool, ".");
    if (slash == path)
        return pool_strdup(pool, "/");
    return pool_strndup(pool, path, (size_t)(slash - path));
}

long cluster_parameter(const char *parameters, const char *name, long otherwise)
{
    size_t length = strlen(name);

    for (const char *item = parameters; item && *item; item += strspn(item, ", ")) {
        if (strncasecmp(item, name, length) == 0 && item[length] == '=')
            return strtol(item + length + 1, NULL, 10);
        item += strcspn(item, ",");
    }
    return otherwise;
}

size_t cluster_plugin_listings(const char *plugins)
{
    size_t count = 0;

    for (const char *item = plugins; item && *item; item += strspn(item, ",")) {
        const char *rest = text_after(item, "nodespec");

        if (!rest)
            rest = text_after(item, "job_submit/nodespec");
        if (rest && strchr(",", *rest))
            count++;
        item += strcspn(item, ",");
    }
    return count;
}

/* The count that ends an item such as gpu:a100:2. One with none, such as gpu:a100, is of one. */
static uint64_t gres_count(const char *item, size_t length)
{
    const char *colon = memrchr(item, ':', length);

    if (!colon || colon + 1 + strspn(colon + 1, TEXT_DIGITS) != item + length)
        return 1;
    return strtoul(colon + 1, NULL, 10);
}

uint32_t cluster_gpu_count(const char *gres)
{
    uint64_t total = 0;

    while (gres && *gres) {
        size_t length = strcspn(gres, ",(");

        if (text_after(gres, "gpu") && strchr(":,(", gres[3]))
            total += gres_count(gres, length);
        gres += length;
        /* A note on sockets, such as (S:0,1), may hold commas. */
        if (*gres == '(')
            gres += strcspn(gres, ")");
        gres += strspn(gres, "),");
    }
    return (uint32_t)MIN(total, UINT32_MAX);
}

uint32_t cluster_gpus_asked(const char *list)
{
    const char *item = list ? strstr(list, "gpu") : NULL;

    return cluster_gpu_count(item);
}

int cluster_flag_hosts(struct pool *pool, const struct inventory *inventory, const char *list,
                       const bool **flags, struct errmsg *err)
{
    struct words hosts = {0};
    bool *listed;

    *flags = NULL;
    if (!list || !*list)
        return 0;
    listed = pool_array(pool, inventory->node_count, sizeof *listed);
    if (!listed)
        return errmsg_nomem(err);
    if (hostlist_expand(pool, list, &hosts, err) < 0)
        return -1;
    for (size_t i = 0; i < hosts.count; i++) {
        const struct node *node = inventory_node(inventory, hosts.item[i]);

        if (node)
            listed[node - inventory->nodes] = true;
    }
    *flags = listed;
    return 0;
}

/* A node that is powered down to save energy starts when a job wants it, so it counts as up. */
static bool is_down(uint32_t state)
{
    if ((state & NODE_STATE_BASE) == NODE_STATE_DOWN)
        return true;
    if (state & (NODE_STATE_DRAIN | NODE_STATE_FAIL | NODE_STATE_INVALID_REG))
        return true;
    if (state & (NODE_STATE_POWERED_DOWN | NODE_STATE_POWERING_UP))
        return false;
    return state & NODE_STATE_NO_RESPOND;
}

static struct node_facts node_facts(const node_info_t *node, const slurm_conf_t *config)
{
    uint32_t cores = (uint32_t)MAX(node->sockets * node->cores, 1);
    uint32_t handed_out = config->select_type_param & CR_SOCKET ? MAX(node->sockets, 1U) : cores;

    return (struct node_facts){
        .name = node->name,
        .features = node->features,
        .cpus = node->cpus_efctv ? node->cpus_efctv : node->cpus,
        .threads = node->cpus / handed_out,
        .slot_is_core = (config->select_type_param & CR_ONE_TASK_PER_CORE) && handed_out == cores,
        .gpus = cluster_gpu_count(node->gres),
        .memory_mb = node->real_memory - MIN(node->real_memory, node->mem_spec_limit),
        .down = is_down(node->node_state),
        .reserved = node->node_state & (NODE_STATE_MAINT | NODE_STATE_RES),
    };
}

static struct memory_rule memory_rule(uint64_t own, uint64_t cluster)
{
    uint64_t value = own & ~MEM_PER_CPU ? own : cluster;

    return (struct memory_rule){value & ~MEM_PER_CPU, value & MEM_PER_CPU};
}

static uint32_t limit_of(uint32_t value)
{
    return value == INFINITE || value == NO_VAL ? 0 : value;
}

/* ranges holds pairs of a first and a last node, and then -1. */
static int list_nodes(struct replies *replies, const int32_t *ranges, struct partition *partition)
{
    uint32_t *nodes = pool_array(&replies->pool, replies->nodes->record_count, sizeof *nodes);

    if (!nodes)
        return -1;
    for (; ranges && ranges[0] >= 0; ranges += 2)
        for (int64_t i = ranges[0]; i <= ranges[1] && i < replies->nodes->record_count; i++)
            if (replies->position[i] >= 0)
                nodes[partition->node_count++] = (uint32_t)replies->position[i];
    partition->nodes = nodes;
    return 0;
}

static int partition_facts(struct replies *replies, const partition_info_t *info,
                           struct partition *partition)
{
    const slurm_conf_t *config = replies->config;

    *partition = (struct partition){
        .name = info->name,
        .is_default = info->flags & PART_FLAG_DEFAULT,
        .exclusive = info->max_share == 0 || text_equal(config->select_type, "select/linear"),
        .counts_memory = config->select_type_param & CR_MEMORY,
        .is_preemptable = info->preempt_mode != PREEMPT_MODE_OFF,
        .tier = info->priority_tier,
        .min_nodes = limit_of(info->min_nodes),
        .max_nodes = limit_of(info->max_nodes),
        .max_cpus_per_node = limit_of(info->max_cpus_per_node),
        .max_seconds = 60 * (uint64_t)limit_of(info->max_time),
        .default_seconds = 60 * (uint64_t)limit_of(info->default_time),
        .qos = info->qos_char,
        .max_memory = memory_rule(info->max_mem_per_cpu, config->max_mem_per_cpu),
    };
    if (partition->counts_memory)
        partition->default_memory = memory_rule(info->def_mem_per_cpu, config->def_mem_per_cpu);
    return list_nodes(replies, info->node_inx, partition);
}

static int add_reservations(struct replies *replies, struct partition *list, size_t *count)
{
    for (size_t r = 0; r < replies->reservations->record_count; r++) {
        const reserve_info_t *info = &replies->reservations->reservation_array[r];

        if (!info->name)
            continue;
        list[*count] = (struct partition){
            .name = info->name,
            .is_reservation = true,
            .terms = reservation_terms_of(info, replies->config->resv_over_run, time(NULL)),
        };
        if (list_nodes(replies, info->node_inx, &list[(*count)++]) < 0)
            return -1;
    }
    return 0;
}

static int gather(struct replies *replies, struct cluster_facts *facts)
{
    size_t node_count = replies->nodes->record_count,
           partition_count = replies->partitions->record_count;
    struct node_facts *nodes = pool_array(&replies->pool, node_count, sizeof *nodes);
    struct partition *partitions = pool_array(
        &replies->pool, partition_count + replies->reservations->record_count, sizeof *partitions);

    *facts = (struct cluster_facts){replies->config->cluster_name, nodes, 0, partitions,
                                    partition_count};
    replies->position = pool_array(&replies->pool, node_count, sizeof *replies->position);
    if (!nodes || !partitions || !replies->position)
        return -1;
    for (size_t i = 0; i < node_count; i++) {
        const node_info_t *node = &replies->nodes->node_array[i];
        bool exists = node->name && (node->node_state & NODE_STATE_BASE) != NODE_STATE_FUTURE;

        replies->position[i] = exists ? (long)facts->node_count : -1;
        if (exists)
            nodes[facts->node_count++] = node_facts(node, replies->config);
    }
    for (size_t p = 0; p < partition_count; p++)
        if (partition_facts(replies, &replies->partitions->partition_array[p], &partitions[p]) < 0)
            return -1;
    return add_reservations(replies, partitions, &facts->partition_count);
}

/* Only backfill starts a job of several components, and it counts each as a job. */
static int find_max_components(const slurm_conf_t *config, struct inventory *inventory)
{
    const char *name = NULL;

    if (!text_equal(config->schedtype, "sched/backfill")) {
        inventory->max_components = 1;
        inventory->max_components_cause = "SchedulerType=sched/builtin";
        return 0;
    }
    if (cluster_parameter(config->sched_params, "bf_interval", 0) < 0) {
        inventory->max_components = 1;
        inventory->max_components_cause = "bf_interval=-1";
        return 0;
    }
    for (const char *const *setting = cluster_backfill_counts; *setting; setting++) {
        long count = cluster_parameter(config->sched_params, *setting, 0);

        if (count > 0 && (!name || count < inventory->max_components)) {
            name = *setting;
            inventory->max_components = (uint32_t)MIN(count, INT32_MAX);
        }
    }
    if (!name)
        return 0;
    inventory->max_components_cause =
        pool_printf(&inventory->pool, "%s=%u", name, inventory->max_components);
    return inventory->max_components_cause ? 0 : -1;
}

static int add_limits(const slurm_conf_t *config, struct inventory *inventory, struct errmsg *err)
{
    if (find_max_components(config, inventory) < 0)
        return errmsg_nomem(err);
    if (!text_equal(config->accounting_storage_type, "accounting_storage/slurmdbd"))
        return 0;
    if (accounts_load(&inventory->pool, &inventory->accounting, err) < 0)
        return -1;
    inventory->accounting.enforces_limits = config->accounting_storage_enforce & ENFORCES_LIMITS;
    return 0;
}

static int ask(struct replies *replies, struct errmsg *err)
{
    const uint16_t all = SHOW_ALL | SHOW_LOCAL;

    if (error_check(slurm_load_ctl_conf(0, &replies->config), err) < 0 ||
        error_check(slurm_load_node(0, &replies->nodes, all), err) < 0 ||
        error_check(slurm_load_partitions(0, &replies->partitions, all), err) < 0 ||
        error_check(slurm_load_reservations(0, &replies->reservations), err) < 0)
        return errmsg_prefix(err, "cannot get the list of nodes");
    return 0;
}

static struct inventory *create(struct replies *replies, bool with_limits, struct errmsg *err)
{
    struct inventory *inventory;
    struct cluster_facts facts;

    if (gather(replies, &facts) < 0) {
        errmsg_nomem(err);
        return NULL;
    }
    inventory = inventory_create(&facts, err);
    if (inventory && text_equal(replies->config->preempt_type, "preempt/partition_prio"))
        inventory->preemption = PREEMPTION_BY_PARTITION;
    if (inventory && text_equal(replies->config->preempt_type, "preempt/qos"))
        inventory->preemption = PREEMPTION_BY_QOS;
    if (inventory && with_limits && add_limits(replies->config, inventory, err) < 0) {
        inventory_destroy(inventory);
        return NULL;
    }
    return inventory;
}

static struct inventory *load(bool with_limits, struct errmsg *err)
{
    struct replies replies = {0};
    struct inventory *inventory = NULL;

    if (ask(&replies, err) == 0)
        inventory = create(&replies, with_limits, err);
    slurm_free_ctl_conf(replies.config);
    slurm_free_node_info_msg(replies.nodes);
    slurm_free_partition_info_msg(replies.partitions);
    slurm_free_reservation_info_msg(replies.reservations);
    pool_release(&replies.pool);
    return inventory;
}

struct inventory *cluster_inventory(struct errmsg *err)
{
    return load(true, err);
}

struct inventory *cluster_inventory_of_nodes(struct errmsg *err)
{
    return load(false, err);
}
