/* planner.h: the stages of plan_create(). Private to lib/plan.
 *
 *   needs.c      parts become needs: names looked up, a host's parts added up
 *   fit.c        whether a node can hold a need, and why not
 *   groups.c     like needs become groups, one for each component
 *   matching.c   proves that the groups can have distinct nodes
 *   exclusions.c keeps Slurm's greedy placement from starving a group
 *   counted.c    one Slurm job for several groups, where that is exact */
#ifndef NODESPEC_PLANNER_H
#define NODESPEC_PLANNER_H

#include "lib/plan/plan.h"
#include "lib/util/words.h"

struct need {
    struct part part;
    uint32_t *features; /* ascending */
    size_t feature_count;
    const struct node *host; /* NULL unless it names one; then its count is 1 */
    struct memory_rule memory;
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

struct planner {
    struct pool *pool;
    struct errmsg *err;
    const struct inventory *inventory;
    const struct partition *partition;
    const struct partition *reservation; /* that the job must stay in; NULL if there is none */
    const char *place;                   /* for messages: the names of those two */
    const struct request *request;
    struct shape shape;
    const char *subject; /* of messages: nodes, procs, ncpus or select */
    bool whole_nodes;
    long steps_left; /* the controller waits while we plan, so the work is bounded */

    struct need *needs;
    size_t need_count;
    struct need **need_of_node; /* for each node, the need that names it; NULL if none names any */
    uint32_t *named;            /* for each class, how many of its nodes are named */

    struct group *groups;
    size_t group_count;
    struct span *order;
    size_t order_count;
    bool tight, unknown_name;
};

int needs_create(struct planner *planner);
bool needs_alike(const struct need *a, const struct need *b);
/* Adds the pieces of a like need. */
int need_merge(const struct planner *planner, struct need *need, const struct need *more);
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
/* Whether a node that holds the need may give it fewer cores than it has ranks. */
bool fit_shares_cores(const struct planner *planner, const struct need *need);
/* The refusal for a need that only found nodes can hold. Returns -1. */
int fit_explain(const struct planner *planner, const struct need *need, uint64_t found);

/* Makes groups and order, with up to density pieces on a node. Like needs that are not neighbours
 * share a group only if gather is set. */
int groups_create(struct planner *planner, uint32_t density, bool gather);

int matching_prove(struct planner *planner);

/* Pins and bans, until no order of placement can leave a group short. */
int exclusions_decide(struct planner *planner);
/* The nodes that a group must leave to the others, as a host list. NULL if memory runs out. */
char *exclusions_list(const struct planner *planner, const struct group *group);

/* Writes all groups as one component, over what the first group gave it. Returns 1 if that is
 * exact, 0 if it cannot be shown to be, or -1. */
int counted_create(struct planner *planner, struct component *component);

#endif
