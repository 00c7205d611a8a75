#include "lib/slurm/cluster.h"

#include "lib/slurm/compat.h"
#include "lib/util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct snapshot {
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

    return slash ? pool_strndup(pool, path, (size_t)(slash - path) + (slash == path))
                 : pool_strdup(pool, ".");
}

uint32_t cluster_gpu_count(const char *gres)
{
    uint64_t total = 0;

    while (gres && *gres) {
        size_t length = strcspn(gres, ",(");

        if (text_after(gres, "gpu") && strchr(":,(", gres[3])) {
            const char *count = memrchr(gres, ':', length);

            total += count && count + 1 + strspn(count + 1, TEXT_DIGITS) == gres + length
                         ? strtoul(count + 1, NULL, 10)
                         : 1;
        }
        gres += length;
        gres += *gres == '(' ? strcspn(gres, ")") : 0;
        gres += strspn(gres, "),");
    }
    return (uint32_t)MIN(total, UINT32_MAX);
}

/* A node that is powered down to save energy starts when a job wants it, so it counts as up. */
static bool is_down(uint32_t state)
{
    return (state & NODE_STATE_BASE) == NODE_STATE_DOWN ||
           (state & (NODE_STATE_DRAIN | NODE_STATE_FAIL | NODE_STATE_INVALID_REG)) ||
           ((state & NODE_STATE_NO_RESPOND) &&
            !(state & (NODE_STATE_POWERED_DOWN | NODE_STATE_POWERING_UP)));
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
static int list_nodes(struct snapshot *snapshot, const int32_t *ranges, struct partition *partition)
{
    uint32_t *nodes = pool_array(&snapshot->pool, snapshot->nodes->record_count, sizeof *nodes);

    for (; nodes && ranges && ranges[0] >= 0; ranges += 2)
        for (int64_t i = ranges[0]; i <= ranges[1] && i < snapshot->nodes->record_count; i++)
            if (snapshot->position[i] >= 0)
                nodes[partition->node_count++] = (uint32_t)snapshot->position[i];
    partition->nodes = nodes;
    return nodes ? 0 : -1;
}

static int partition_facts(struct snapshot *snapshot, const partition_info_t *info,
                           struct partition *partition)
{
    const slurm_conf_t *config = snapshot->config;

    *partition = (struct partition){
        .name = info->name,
        .is_default = info->flags & PART_FLAG_DEFAULT,
        .exclusive = info->max_share == 0 || text_equal(config->select_type, "select/linear"),
        .counts_memory = config->select_type_param & CR_MEMORY,
        .min_nodes = limit_of(info->min_nodes),
        .max_nodes = limit_of(info->max_nodes),
        .max_cpus_per_node = limit_of(info->max_cpus_per_node),
        .max_seconds = 60 * (uint64_t)limit_of(info->max_time),
        .max_memory = memory_rule(info->max_mem_per_cpu, config->max_mem_per_cpu),
    };
    if (partition->counts_memory)
        partition->default_memory = memory_rule(info->def_mem_per_cpu, config->def_mem_per_cpu);
    return list_nodes(snapshot, info->node_inx, partition);
}

/* The jobs of a flexible reservation, or one of licences alone, may use any node. */
static int add_reservations(struct snapshot *snapshot, struct partition *list, size_t *count)
{
    for (size_t r = 0; r < snapshot->reservations->record_count; r++) {
        const reserve_info_t *info = &snapshot->reservations->reservation_array[r];

        if (!info->name || !info->node_cnt ||
            (info->flags & (RESERVE_FLAG_FLEX | RESERVE_FLAG_ANY_NODES)))
            continue;
        list[*count] = (struct partition){.name = info->name, .is_reservation = true};
        if (list_nodes(snapshot, info->node_inx, &list[(*count)++]) < 0)
            return -1;
    }
    return 0;
}

static int gather(struct snapshot *snapshot, struct cluster_facts *facts)
{
    size_t node_count = snapshot->nodes->record_count,
           partition_count = snapshot->partitions->record_count;
    struct node_facts *nodes = pool_array(&snapshot->pool, node_count, sizeof *nodes);
    struct partition *partitions =
        pool_array(&snapshot->pool, partition_count + snapshot->reservations->record_count,
                   sizeof *partitions);

    *facts = (struct cluster_facts){snapshot->config->cluster_name, nodes, 0, partitions,
                                    partition_count};
    snapshot->position = pool_array(&snapshot->pool, node_count, sizeof *snapshot->position);
    if (!nodes || !partitions || !snapshot->position)
        return -1;
    for (size_t i = 0; i < node_count; i++) {
        const node_info_t *node = &snapshot->nodes->node_array[i];
        bool exists = node->name && (node->node_state & NODE_STATE_BASE) != NODE_STATE_FUTURE;

        snapshot->position[i] = exists ? (long)facts->node_count : -1;
        if (exists)
            nodes[facts->node_count++] = node_facts(node, snapshot->config);
    }
    for (size_t p = 0; p < partition_count; p++)
        if (partition_facts(snapshot, &snapshot->partitions->partition_array[p], &partitions[p]) <
            0)
            return -1;
    return add_reservations(snapshot, partitions, &facts->partition_count);
}

struct inventory *cluster_inventory(struct errmsg *err)
{
    struct snapshot snapshot = {0};
    struct inventory *inventory = NULL;
    struct cluster_facts facts;

    if (slurm_load_ctl_conf(0, &snapshot.config) != SLURM_SUCCESS ||
        slurm_load_node(0, &snapshot.nodes, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS ||
        slurm_load_partitions(0, &snapshot.partitions, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS ||
        slurm_load_reservations(0, &snapshot.reservations) != SLURM_SUCCESS)
        errmsg_set(err, STATUS_FAILED,
                   "cannot get the list of nodes: %s; check that slurmctld runs",
                   slurm_strerror(errno));
    else if (gather(&snapshot, &facts) < 0)
        errmsg_nomem(err);
    else
        inventory = inventory_create(&facts, err);
    slurm_free_ctl_conf(snapshot.config);
    slurm_free_node_info_msg(snapshot.nodes);
    slurm_free_partition_info_msg(snapshot.partitions);
    slurm_free_reservation_info_msg(snapshot.reservations);
    pool_release(&snapshot.pool);
    return inventory;
}
