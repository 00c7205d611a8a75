/* plan.h: a shape and an inventory give Slurm job components, or a refusal. A pure function. */
#ifndef NODESPEC_PLAN_H
#define NODESPEC_PLAN_H

#include "lib/plan/inventory.h"
#include "lib/request/request.h"
#include "lib/request/shape.h"

enum { PLAN_MAX_COMPONENTS = 128 }; /* the most that srun can address */

/* How a queue has its jobs placed. {0} is the default. */
struct plan_rules {
    bool prefer_single;      /* one Slurm job with counted features, where that is exact */
    bool pack_nodes;         /* like parts of nodes= may share a node */
    bool procs_whole_nodes;  /* procs=N takes its nodes for itself */
    uint32_t procs_per_node; /* procs=N puts this many on each node, and the rest on one more */
    const char *properties;  /* asked of every part; separated by ':' */
};

/* What a job has in one component: units, each whole on one node. */
struct extent {
    uint32_t units; /* 0 only in a native job's record: as many as Slurm gave it tasks */
    bool floating;  /* Slurm decides how many units share a node; otherwise each is one node */
    uint32_t cpus, ranks, gpus; /* of each unit; a rank is a line in the node file */
    uint32_t threads;           /* for each rank, if the user said; otherwise 0 */
};

/* sbatch's -N, -n, --ntasks-per-node and -c. 0 leaves one to Slurm. */
struct geometry {
    uint32_t nodes, tasks, tasks_per_node, cpus_per_task;
};

/* Slurm's tasks are the ranks, so that a bare srun starts one for each line of the node file. It is
 * inline as the node needs it too, and links no planner. */
static inline struct geometry extent_geometry(const struct extent *extent)
{
    bool ranks_are_tasks = !extent->floating && extent->cpus % extent->ranks == 0;
    uint32_t tasks = ranks_are_tasks ? extent->ranks : 1;
    struct geometry geometry = {.tasks = extent->units * tasks};

    if (!extent->floating) {
        geometry.nodes = extent->units;
        geometry.tasks_per_node = tasks;
    }
    if (extent->cpus > tasks)
        geometry.cpus_per_task = extent->cpus / tasks;
    return geometry;
}

/* A string that is not needed is NULL. */
struct component {
    struct extent extent;
    struct geometry geometry;
    struct memory_rule memory;
    const char *features, *batch_features; /* for -C and --batch */
    const char *hosts, *excluded;          /* for -w and -x */
};

/* A stretch of the node file: one named host, or else some nodes of a component. */
struct span {
    const char *host;
    uint32_t component, nodes;
    const char *among; /* a host list that holds those nodes; NULL if any will do */
};

struct plan {
    struct component *components;
    size_t count;
    struct span *order; /* none if the node file lists the components in turn */
    size_t order_count;
    enum sharing sharing;
    bool shares_cores; /* a slot may be a hardware thread, so that ranks outnumber cores */
    bool unknown_name; /* after a refusal: it was for a host or property that the inventory lacks */
    bool tight; /* a small change in the cluster, such as a node going down, could make it wrong */
};

/* Plans a resolved request in a partition of the inventory. The plan lives in the pool, and keeps
 * no pointer into the inventory. */
int plan_create(struct pool *pool, const struct request *request, const struct plan_rules *rules,
                const struct inventory *inventory, const struct partition *partition,
                struct plan *plan, struct errmsg *err);

#endif
