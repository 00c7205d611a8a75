/* component.h: the pieces of a plan. A component is what Slurm calls one member of a heterogeneous
 * job; a plain job is one component. */
#ifndef NODESPEC_COMPONENT_H
#define NODESPEC_COMPONENT_H

#include "lib/plan/inventory.h"

enum { PLAN_MAX_COMPONENTS = 128 }; /* the most that srun can address */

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
    const char *avoided; /* for -x too: the hosts that the user excludes, which stay so */
};

/* A stretch of the node file: one named host, or else some nodes of a component. */
struct span {
    const char *host;
    uint32_t component, nodes;
    const char *among;    /* a host list that held those nodes at submission; NULL if any will do */
    const char *features; /* in a job with counted features, what makes a node one of them: a&b */
};

#endif
