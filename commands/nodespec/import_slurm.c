/* import_slurm.c: the nodes of an old server, and a partition for each of its queues. */
#include "commands/nodespec/import.h"

#include "commands/common/command.h"
#include "lib/request/list.h"
#include "lib/slurm/hostlist.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

static void add_hosts(struct words *hosts, const char *name)
{
    struct errmsg err;

    if (hostlist_expand(&command_pool, name, hosts, &err) < 0)
        command_die(err.status, "node %.80s: %s", name, err.text);
}

static const char *host_list(const struct words *hosts)
{
    return command_need(hostlist_compress(&command_pool, hosts->item, hosts->count));
}

static const char *joined(const struct words *words)
{
    return command_need(words_join(words, &command_pool, ","));
}

static const char *describe(const struct old_node *node)
{
    return command_printf("CPUs=%u%s%s%s", MAX(node->slots, 1U),
                          node->gpus ? command_printf(" Gres=gpu:%u", node->gpus) : "",
                          node->properties.count ? " Features=" : "", joined(&node->properties));
}

/* Neighbours that are alike share a line. */
static void print_nodes(const struct old_node *first)
{
    struct words hosts = {0};
    bool gpus = false;

    if (first)
        printf("# The old server knew no memory sizes: add RealMemory, as slurmd -C prints it.\n");
    for (const struct old_node *node = first; node; node = node->next) {
        add_hosts(&hosts, node->name);
        gpus |= node->gpus > 0;
        if (node->next && strcmp(describe(node), describe(node->next)) == 0)
            continue;
        printf("NodeName=%s %s\n", host_list(&hosts), describe(node));
        hosts = (struct words){0};
    }
    if (gpus)
        printf("# Each node's gres.conf names its GPUs.\nGresTypes=gpu\n");
}

static bool has_all(const struct old_node *node, const struct words *properties)
{
    for (size_t i = 0; i < properties->count; i++)
        if (!words_has(&node->properties, properties->item[i]) &&
            strcmp(node->name, properties->item[i]) != 0)
            return false;
    return true;
}

/* With acl_host_enable off, Maui and Moab read a queue's acl_hosts as the nodes that it runs on. */
static struct words listed_hosts(const struct section *section)
{
    const struct store_entry *enable = section_find(section, "acl_host_enable");
    const struct store_entry *entry = section_find(section, "acl_hosts");
    struct words hosts = {0};

    if (!entry || (enable && strchr("TtYy1", *enable->values.item[0])))
        return hosts;
    for (size_t i = 0; i < entry->values.count; i++) {
        char *rest = command_printf("%s", entry->values.item[i]), *name;

        while ((name = list_next(&rest, "+,")))
            if (text_is_name(name))
                command_add(&hosts, name);
    }
    return hosts;
}

static const char *partition_nodes(const struct old_site *site, const struct queue *queue)
{
    const char *needed = queue_rules(queue, policy_server_settings(site->policy)).properties;
    struct words hosts = listed_hosts(store_find(&site->store, queue->name)), properties = {0};
    struct errmsg err;

    if (hosts.count)
        return host_list(&hosts);
    if (needed && list_names(&command_pool, needed, &properties, &err) < 0)
        command_fail(&err);
    for (const struct old_node *node = site->nodes.first; needed && node; node = node->next)
        if (has_all(node, &properties))
            add_hosts(&hosts, node->name);
    return hosts.count ? host_list(&hosts) : "ALL";
}

/* AllowGroups can stand only for a plain list of groups that everyone must be on. */
static bool has_plain_groups(const struct queue *queue)
{
    const struct words *names = &queue->groups.names;

    for (size_t i = 0; i < names->count; i++)
        if (!text_is_name(names->item[i]) || *names->item[i] == '-')
            return false;
    return names->count && queue->groups.enabled && !(queue->either_list && queue->users.enabled);
}

static void print_partition(const struct old_site *site, const struct queue *queue, bool is_default)
{
    const struct queue *server = policy_server_settings(site->policy);
    uint64_t minutes = howmany(queue_limit(queue, server, RES_WALLTIME, true)->amount, 60);
    uint64_t nodes = queue_limit(queue, server, RES_NODECT, true)->amount;

    /* To Slurm, PartitionName=DEFAULT sets the defaults of the lines below it. */
    printf("PartitionName=%s%s Nodes=%s%s", queue->name,
           strcasecmp(queue->name, "default") ? "" : RENAMED, partition_nodes(site, queue),
           is_default ? " Default=YES" : "");
    if (minutes)
        printf(" MaxTime=%" PRIu64 ":%02" PRIu64 ":00", minutes / 60, minutes % 60);
    if (!nodes)
        nodes = queue_limit(queue, server, RES_NODES, true)->amount;
    if (nodes)
        printf(" MaxNodes=%" PRIu64, nodes);
    if (has_plain_groups(queue))
        printf(" AllowGroups=%s", joined(&queue->groups.names));
    printf("\n");
}

void import_print_slurm_conf(const struct old_site *site)
{
    const char *name = policy_server_settings(site->policy)->default_queue;
    const struct queue *queue, *preset = name ? policy_queue(site->policy, name) : NULL;

    while (preset && preset->routing)
        preset = preset->route.count ? policy_queue(site->policy, preset->route.item[0]) : NULL;
    print_nodes(site->nodes.first);
    for (size_t i = 0; (queue = policy_queue_at(site->policy, i)); i++)
        if (!queue->routing && !queue->partition)
            print_partition(site, queue, queue == preset);
}
