/* inventory.h: a snapshot of a cluster, with nodes that are alike grouped into classes. */
#ifndef NODESPEC_INVENTORY_H
#define NODESPEC_INVENTORY_H

#include "lib/plan/accounting.h"
#include "lib/util/builder.h"
#include "lib/util/errmsg.h"

#include <stdint.h>
#include <time.h>

struct node_facts {
    const char *name;
    const char *features; /* separated by commas; may be NULL */
    uint64_t memory_mb;
    uint32_t cpus;    /* that jobs may use */
    uint32_t threads; /* CPUs that Slurm hands out together, as one core; 0 means 1 */
    uint32_t gpus;
    bool slot_is_core; /* the site gives each task a whole core */
    bool down;
    bool reserved; /* for now it runs only the jobs of a reservation */
};

struct memory_rule {
    uint64_t mb; /* 0 if there is no such rule */
    bool per_cpu;
};

/* Whom a reservation is for, and what it leaves to others, as of the time of the snapshot. */
struct reservation_terms {
    const char *users, *groups, *accounts; /* as Slurm lists them: a,b or -a,-b; each may be NULL */
    time_t start, end;                     /* of its next turn, or the one that has begun */
    bool takes_whole_nodes;
    bool is_open;         /* it has begun */
    bool is_magnetic;     /* it takes jobs that do not name it */
    bool any_nodes;       /* its jobs may use other nodes too */
    uint64_t longest_job; /* seconds that one of its jobs can run; 0 for any */
    bool is_lasting; /* it has no end, or keeps coming back, so waiting does not free its nodes */
    uint64_t longest_gap; /* if so, the most seconds for which others can have them */
};

/* A limit of 0 is no limit. */
struct partition {
    const char *name;
    bool is_default;
    bool is_reservation; /* no partition, but a reservation's nodes; these come last in a list */
    bool exclusive;      /* every job gets whole nodes */
    bool counts_memory;  /* Slurm hands memory out, as it does CPUs */
    bool is_preemptable; /* by the jobs of a higher tier, where Slurm preempts by partition */
    uint32_t tier;       /* the jobs of a higher one come first */
    uint32_t min_nodes, max_nodes, max_cpus_per_node;
    uint64_t max_seconds, default_seconds;
    const char *qos; /* whose limits hold for all of its jobs; NULL if there is none */
    struct reservation_terms terms;
    struct memory_rule default_memory, max_memory;
    const uint32_t *nodes; /* indexes into the list of nodes */
    size_t node_count;
};

struct cluster_facts {
    const char *name;
    const struct node_facts *nodes; /* in Slurm's order: a job's script runs on its first node */
    size_t node_count;
    const struct partition *partitions;
    size_t partition_count;
};

/* Nodes that no request can tell apart, except by name. */
struct node_class {
    struct node_facts facts; /* of its first member */
    const uint32_t *members; /* in Slurm's order */
    uint32_t size;
    const uint32_t *features; /* indexes into the inventory's features, ascending */
    size_t feature_count;
    const bool *in_partition;
};

struct node {
    const char *name;
    uint32_t class_index;
    /* Names such as c7, c8, c9 in one class form a run, which a host list writes as c[7-9]. */
    uint32_t prefix_length, number, run_left;
};

/* Read-only once created, so threads may share it. */
struct inventory {
    const char *name;
    struct node *nodes;
    size_t node_count;
    struct node_class *classes;
    size_t class_count;
    struct partition *partitions; /* without their lists of nodes */
    size_t partition_count, reservation_count;
    const char **features; /* sorted */
    size_t feature_count;
    const struct node **by_name;
    /* Whoever creates the inventory may fill these in, from its pool, before sharing it. */
    struct accounting accounting;
    enum { PREEMPTION_NONE, PREEMPTION_BY_PARTITION, PREEMPTION_BY_QOS } preemption;
    uint32_t max_components;          /* that the scheduler starts as one job; 0 for any number */
    const char *max_components_cause; /* the setting, such as bf_max_job_user=2 */
    struct pool pool;
};

/* Keeps no pointer into facts. Release the result with inventory_destroy(), which accepts NULL. */
struct inventory *inventory_create(const struct cluster_facts *facts, struct errmsg *err);
void inventory_destroy(struct inventory *inventory);

/* Each returns NULL or -1 for an unknown name. A NULL name asks for the default partition. */
const struct partition *inventory_partition(const struct inventory *inventory, const char *name);
const struct partition *inventory_reservation(const struct inventory *inventory, const char *name);
const struct node *inventory_node(const struct inventory *inventory, const char *name);
/* The same, for a name that may have a domain. */
const struct node *inventory_host(const struct inventory *inventory, const char *name);
int inventory_feature(const struct inventory *inventory, const char *name);

/* Whether a job in the reservation, which may be NULL, must stay on its nodes. */
bool reservation_confines(const struct partition *reservation);

/* Whether the nodes of a class are in a partition or reservation of the inventory. */
bool class_is_in(const struct inventory *inventory, const struct node_class *class,
                 const struct partition *partition);
/* What one node of a class can give a job of the partition. A slot is a CPU, or a core where the
 * site gives each task a whole one. */
uint32_t class_usable_cpus(const struct node_class *class, const struct partition *partition);
uint32_t class_usable_slots(const struct node_class *class, const struct partition *partition);
uint64_t class_usable_memory(const struct node_class *class, const struct partition *partition);
/* The CPUs that Slurm hands out for some slots on a node that is shared, and so counts memory for.
 */
uint64_t class_charged_cpus(const struct node_class *class, uint64_t slots);

bool class_has_feature(const struct node_class *class, uint32_t feature);
/* Adds count members of a class, from position first on, to a Slurm host list. */
void class_list_members(const struct inventory *inventory, const struct node_class *class,
                        uint32_t first, uint32_t count, struct builder *list);
/* A host list of the nodes that have a flag, or with NULL of all. NULL if memory runs out. */
char *inventory_list_nodes(struct pool *pool, const struct inventory *inventory, const bool *flags);

#endif
