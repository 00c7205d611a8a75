/* timetable.h: what each node is doing, and to whom it is promised: running jobs, reservations, and
 * the plans of Slurm's backfill scheduler. It answers when one node could take one piece of a job.
 */
#ifndef NODESPEC_TIMETABLE_H
#define NODESPEC_TIMETABLE_H

#include "lib/plan/inventory.h"

#include <time.h>

#define TIME_NEVER ((time_t)INT64_MAX)
/* What Slurm takes for the length of a job that has no limit. */
#define TIME_UNLIMITED ((time_t)365 * 86400)

struct amounts {
    uint64_t cpus, gpus, memory_mb;
};

/* The megabytes that a job with some CPUs has on a node. To Slurm, 0 MB is all of them. */
uint64_t memory_on_node(struct memory_rule memory, uint64_t cpus, const struct node_facts *facts);

/* A running job's share of one node. */
struct use {
    struct amounts taken;
    time_t until;
    uint32_t user;
    bool keeps_other_users_out;
    uint32_t standing; /* an index into a claim's may_preempt */
    struct use *next;  /* one that ends no later */
};

/* A whole node, kept for a waiting job or a reservation. */
struct promise {
    time_t from, until;
    size_t rank;             /* the waiting job's place in the queue, from 0 */
    const char *reservation; /* NULL for a waiting job */
    uint32_t standing;       /* of the waiting job: one that may preempt it comes before it */
    bool is_new;             /* the job's new plan, in place of the one that it has withdrawn */
    struct promise *next;
};

struct node_timetable {
    struct use *uses;
    struct promise *promises;
    bool is_full; /* its running jobs take all of its CPUs */
};

struct timetable {
    const struct inventory *inventory;
    time_t now;
    struct node_timetable *nodes; /* as in the inventory */
    size_t full_nodes;
    bool *withdrawn; /* for each rank: the promises of the job's old plan no longer count */
    struct pool *pool;
};

/* Who wants a node, and for how long. */
struct claim {
    size_t rank; /* it yields to the promises of lower ranks */
    time_t duration;
    uint32_t user;
    bool whole_nodes, keeps_other_users_out;
    const char *reservation; /* that it runs in, or NULL */
    const bool *may_preempt; /* for each standing of a running job; NULL if it preempts none */
};

/* Each returns -1 if memory runs out. All lives in the pool. ranks is the queue's length. */
int timetable_create(struct timetable *timetable, struct pool *pool,
                     const struct inventory *inventory, size_t ranks, time_t now);
int timetable_add_use(struct timetable *timetable, uint32_t node, struct use use);
int timetable_add_promise(struct timetable *timetable, uint32_t node, struct promise promise);

bool timetable_node_is_down(const struct timetable *timetable, uint32_t node);
/* When the node's running jobs leave room for wanted, which an empty node must hold. A node that is
 * down comes after every other, so that a job waits for it only if it must. */
time_t timetable_room_at(const struct timetable *timetable, uint32_t node,
                         const struct claim *claim, struct amounts wanted);
/* The first time, from then on, at which no promise to others cuts the claim short. */
time_t timetable_unpromised_at(const struct timetable *timetable, uint32_t node,
                               const struct claim *claim, time_t from);

#endif
