#include "tests/unit/cluster.h"

#include "lib/options/resource_list.h"
#include "tests/unit/unit.h"

struct inventory *cluster_of(const struct node_facts *nodes, size_t count, struct partition model)
{
    uint32_t *members = pool_array(&pool, count, sizeof *members);

    for (uint32_t i = 0; members && i < count; i++)
        members[i] = i;
    model.name = "batch";
    model.is_default = true;
    model.nodes = members;
    model.node_count = count;
    if (!members) {
        errmsg_nomem(&err);
        return NULL;
    }
    return inventory_create(&(struct cluster_facts){"head", nodes, count, &model, 1}, &err);
}

struct inventory *usual_cluster(struct partition model)
{
    static const struct node_facts nodes[] = {
        {.name = "c1", .features = "compute,standard", .cpus = 4, .memory_mb = 8192},
        {.name = "c2", .features = "compute,standard", .cpus = 4, .memory_mb = 8192},
        {.name = "c3", .features = "compute,standard", .cpus = 4, .memory_mb = 8192},
        {.name = "c4", .features = "compute,standard", .cpus = 4, .memory_mb = 8192},
        {.name = "f1", .features = "mem,bigmem", .cpus = 8, .memory_mb = 65536, .gpus = 2},
        {.name = "f2", .features = "mem,bigmem", .cpus = 8, .memory_mb = 65536, .gpus = 2},
        {.name = "m1", .features = "master,big_io", .cpus = 2, .memory_mb = 4096},
    };

    return cluster_of(nodes, ARRAY_SIZE(nodes), model);
}

int plan_list(const struct inventory *inventory, const char *list, struct request model,
              struct plan_rules rules, struct plan *plan)
{
    if (resource_list_read(&pool, list, (struct origin){0}, &model.resources, &err) < 0 ||
        resource_list_check(&pool, &model.resources, NULL, &err) < 0)
        return -1;
    return plan_create(&pool, &model, &rules, inventory, inventory->partitions, plan, &err);
}
