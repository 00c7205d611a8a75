#include "lib/plan/native_workers.h"

#include <inttypes.h>
#include <sys/param.h>

struct site {
    const struct inventory *inventory;
    const struct partition *partition;
};

/* The CPUs that one job may have on a node of a class; 0 outside the partition. */
static uint32_t usable_cpus(const struct site *site, const struct node_class *class)
{
    if (!class_is_in(site->inventory, class, site->partition))
        return 0;
    return class_usable_cpus(class, site->partition);
}

static uint64_t nodes_with(const struct site *site, uint64_t cpus)
{
    uint64_t nodes = 0;

    for (size_t i = 0; i < site->inventory->class_count; i++) {
        if (usable_cpus(site, &site->inventory->classes[i]) >= cpus)
            nodes += site->inventory->classes[i].size;
    }
    return nodes;
}

/* The most CPUs that a node has, among those with fewer than a bound; 0 if there is none. */
static uint32_t largest_below(const struct site *site, uint64_t bound)
{
    uint32_t largest = 0;

    for (size_t i = 0; i < site->inventory->class_count; i++) {
        uint32_t cpus = usable_cpus(site, &site->inventory->classes[i]);

        if (cpus < bound)
            largest = MAX(largest, cpus);
    }
    return largest;
}

/* The workers that the largest nodes hold together. */
static uint64_t room_on(const struct site *site, uint64_t nodes, uint32_t threads)
{
    uint64_t room = 0, taken = 0;

    for (uint32_t cpus = largest_below(site, UINT64_MAX); cpus >= threads && taken < nodes;
         cpus = largest_below(site, cpus)) {
        uint64_t more = MIN(nodes_with(site, cpus), nodes) - taken;

        room += more * (cpus / threads);
        taken += more;
    }
    return room;
}

static int check_even(const struct site *site, uint32_t nodes, uint32_t each, uint32_t threads,
                      struct errmsg *err)
{
    uint64_t cpus = (uint64_t)each * threads, found = nodes_with(site, cpus);

    if (found >= nodes)
        return 0;
    return errmsg_set(err, STATUS_EXCEEDS,
                      "%" PRIu64 " workers on %u nodes is %u a node, and %u x %u threads = %" PRIu64
                      " CPUs a node, but partition %s has %" PRIu64 " such nodes (its largest has "
                      "%u CPUs); ask for fewer workers or threads, or change --nodes",
                      (uint64_t)nodes * each, nodes, each, each, threads, cpus,
                      site->partition->name, found, largest_below(site, UINT64_MAX));
}

static int check_total(const struct site *site, uint32_t nodes, uint32_t workers, uint32_t threads,
                       struct errmsg *err)
{
    uint64_t offered = MIN(nodes ? nodes : UINT64_MAX, nodes_with(site, 1));
    uint64_t room = room_on(site, offered, threads);

    if (room >= workers)
        return 0;
    return errmsg_set(err, STATUS_EXCEEDS,
                      "%u workers x %u threads = %" PRIu64 " CPUs, but %" PRIu64 " nodes of "
                      "partition %s hold at most %" PRIu64 " such workers (its largest has %u "
                      "CPUs); ask for fewer workers or threads",
                      workers, threads, (uint64_t)workers * threads, offered, site->partition->name,
                      room, largest_below(site, UINT64_MAX));
}

int workers_fit(struct geometry *geometry, const struct inventory *inventory,
                const struct partition *partition, struct errmsg *err)
{
    const struct site site = {inventory, partition};
    uint32_t nodes = geometry->nodes, each = geometry->tasks_per_node;
    uint32_t threads = MAX(geometry->cpus_per_task, 1), workers = geometry->tasks;

    if (!workers)
        return check_even(&site, MAX(nodes, 1), MAX(each, 1), threads, err);
    if (each && nodes && (uint64_t)each * nodes < workers)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%u nodes x %u workers a node = %" PRIu64 ", not %u; change --nodes or "
                          "leave out --ntasks-per-node",
                          nodes, each, (uint64_t)each * nodes, workers);
    if (each && !nodes)
        nodes = (workers - 1) / each + 1;
    if (!nodes)
        return check_total(&site, 0, workers, threads, err);
    /* Slurm spreads an uneven number as it likes, but gives each node at least one. */
    if (workers % nodes) {
        if (check_even(&site, nodes, 1, threads, err) < 0)
            return -1;
        return check_total(&site, nodes, workers, threads, err);
    }
    if (check_even(&site, nodes, workers / nodes, threads, err) < 0)
        return -1;
    if (!each)
        geometry->tasks_per_node = workers / nodes;
    return 0;
}
