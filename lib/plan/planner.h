/* planner.h: the stages of plan_create(). Private to lib/plan.
 *
 *   needs.c      parts become needs: names looked up, a host's parts added up
 *   fit.c        whether a node can hold a need, and why not
 *   groups.c     like needs become groups, one for each component
 *   matching.c   proves that the groups can have distinct nodes
 *   exclusions.c keeps Slurm's greedy placement from starving a group
 *   counted.c    one Slurm job for several groups, where that is exact
 *   floating.c   one component whose packing is left to Slurm
 *   fixed.c      components with a set number of pieces on each node
 *   limits.c     the limits of the partition, the QOS and the association
 *   reservations.c  the nodes and the time that reservations leave to the job
 *
 * A piece is one of the alike things that a part asks for: "4:ppn=2" is four pieces of two CPUs. */
#ifndef NODESPEC_PLANNER_H
#define NODESPEC_PLANNER_H

#include "lib/plan/component.h"
#include "lib/plan/rules.h"
#include "lib/request/request.h"
#include "lib/request/shape.h"
#include "lib/util/words.h"

struct need {
    struct part part;
    uint32_t *features; /* ascending */
    size_t feature_count;
    const struct node *host; /* NULL unless it names one; then its count is 1 */
    struct memory_rule memory;
    struct memory_rule imposed_memory; /* by an adjustment, in place of what the part asks */
    size_t merged; /* like parts that were added to the first; part.text names the first few */
};

/* Like needs: all of them name hosts, or none does. */
struct group {
    struct need need; /* the first of them, with the count of all */
    struct words hosts;
    /* For each class, where no hosts are named: */
    bool *allowed;     /* it may take nodes of the class */
    uint32_t *matched; /* how many the matching gave it */
    bool *banned;      /* it could, but must leave the whole class to others */
    bool pinned;       /* the others must leave it the nodes that it was matched with */
};

/* The nodes of one class, and how many pieces of a lone need each of them holds. */
struct room {
    uint32_t pieces, nodes;
};

/* What Slurm counts against a job's limits for one piece. */
struct charge {
    uint64_t cpus, memory_mb;
};

struct planner {
    struct pool *pool;
    struct errmsg *err;
    const struct inventory *inventory;
    const struct partition *partition;
    const struct partition *reservation; /* that the job must stay in; NULL if there is none */
    const char *place;                   /* for messages: the names of those two */
    const struct request *request;
    const struct plan_rules *rules;
    struct shape shape;
    const char *subject; /* of messages: nodes, procs, ncpus or select */
    bool whole_nodes;
    bool is_spread;  /* a limit on one node keeps a floating need from filling its nodes */
    long steps_left; /* the controller waits while we plan, so the work is bounded */

    const struct qos *qos;                 /* the job's; NULL if it is not known */
    const struct association *association; /* likewise */
    struct limit_in_force *limits;
    size_t limit_count;
    uint32_t min_nodes; /* of each component; 0 for no limit */
    uint64_t seconds;   /* the job's time, asked for or given by Slurm; UINT64_MAX for no end */
    bool *closed;       /* for each class, whether reservations keep it from the job; may be NULL */

    struct need *needs;
    size_t need_count;
    struct need **need_of_node; /* for each node, the need that names it; NULL if none names any */
    uint32_t *named;            /* for each class, how many of its nodes are named */

    struct group *groups;
    size_t group_count;
    struct span *order;
    size_t order_count, order_capacity;

    /* The outcome, as in struct plan: */
    struct component *components;
    size_t component_count;
    bool keeps_order; /* the node file is not just the components in turn */
    bool shares_cores, is_counted, tight, may_be_stale;
};

int needs_create(struct planner *planner);
bool needs_alike(const struct need *a, const struct need *b);
/* Adds the pieces of a like need. */
int need_merge(const struct planner *planner, struct need *need, const struct need *more);
/* Adds what the site's other plugins ask of it. */
int need_adjust(struct planner *planner, struct need *need, const struct adjustment *adjustment);
/* Makes pieces of a need into one piece of that many times the size. */
void need_combine(struct need *need, uint32_t pieces);
/* Its features as a Slurm constraint; empty if it has none. NULL if memory runs out. */
char *need_constraint(const struct planner *planner, const struct need *need);

/* Whether the job cannot have its nodes for now. */
bool fit_is_down(const struct planner *planner, const struct node_class *class);
/* Whether the class is in the partition and has the need's features. */
bool fit_features(const struct planner *planner, const struct need *need,
                  const struct node_class *class);
/* Decides need->memory, and checks it against the partition's limit. */
int fit_memory_rule(const struct planner *planner, struct need *need, bool floating);
/* How many pieces of the need one node of the class holds, up to most. */
uint32_t fit_pieces(const struct planner *planner, const struct need *need,
                    const struct node_class *class, uint32_t most);
/* Whether Slurm can be left to pack pieces of the need, without cutting one in two. */
bool fit_keeps_tasks_whole(const struct planner *planner, const struct need *need);
/* The least that Slurm counts for a piece with a node of its own, and for a floating one. */
struct charge fit_least_charge(const struct planner *planner, const struct need *need);
struct charge fit_floating_charge(const struct planner *planner, const struct need *need);
/* Whether a node that holds the need may give it fewer cores than it has ranks. */
bool fit_shares_cores(const struct planner *planner, const struct need *need);
/* The refusal for a need that only found nodes can hold. Returns -1. */
int fit_explain(const struct planner *planner, const struct need *need, uint64_t found);

/* Makes groups and order, with up to density pieces on a node. Like needs that are not neighbours
 * share a group only if gather is set. */
int groups_create(struct planner *planner, uint32_t density, bool gather);
/* The same for a lone need, filling the roomiest nodes first. The rooms must hold all of it. */
int groups_fill(struct planner *planner, const struct room *rooms);

int matching_prove(struct planner *planner);

/* Pins and bans, until no order of placement can leave a group short. */
int exclusions_decide(struct planner *planner);
/* The nodes that a group must leave to the others, as a host list. NULL if memory runs out. */
char *exclusions_list(const struct planner *planner, const struct group *group);

/* Writes all groups as one component, over what the first group gave it. Returns 1 if that is
 * exact, 0 if it cannot be shown to be, or -1. */
int counted_create(struct planner *planner, struct component *component);

/* Fills in what a need gives its component, apart from hosts and exclusions. */
int component_start(const struct planner *planner, const struct need *need,
                    struct component *component);

/* Each makes the components. The first is for a lone need whose pieces may share nodes. */
int floating_plan(struct planner *planner);
int fixed_plan(struct planner *planner);
/* For a lone need whose pieces may share nodes, where Slurm cannot be left to pack them. */
int fixed_plan_packing(struct planner *planner, const struct room *rooms);

/* Finds the job's QOS and association and their limits, and checks its time against them. */
int limits_find(struct planner *planner);
/* The most nodes that the partition gives the job; UINT32_MAX for any number. */
uint32_t limits_max_nodes(const struct planner *planner);
/* Whether the groups together, or a floating need on at least so many nodes, could ever run. */
int limits_check_groups(struct planner *planner);
int limits_check_floating(struct planner *planner, const struct need *need, uint32_t nodes);
/* The most pieces of a floating need that the limits allow on one node; UINT32_MAX for any number.
 * Unless it is that, *name is the limit, or NULL if memory ran out. */
uint32_t limits_pieces_on_node(const struct planner *planner, const struct need *need,
                               const char **name);
/* Fails, with a message that lacks its fix, if the groups could never start as components. */
int limits_check_components(struct planner *planner);
int limits_too_few_nodes(const struct planner *planner, uint32_t nodes);

/* Puts the job in a reservation, or with NULL in none, and finds the nodes that are closed to it.
 */
int reservations_enter(struct planner *planner, const struct partition *reservation);
/* Whether the reservations leave the job the nodes of a class, now or later. */
bool reservations_allow(const struct planner *planner, const struct node_class *class);
/* Whether Slurm would draw a plain job of this user and length into the reservation. */
bool reservation_attracts(const struct planner *planner, const struct partition *reservation);
/* The refusal for a job that would fit but for closed nodes. Returns -1. */
int reservations_explain(const struct planner *planner);

#endif
