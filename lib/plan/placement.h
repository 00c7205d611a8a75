/* placement.h: the earliest time at which every part of a waiting job has nodes of its own. */
#ifndef NODESPEC_PLACEMENT_H
#define NODESPEC_PLACEMENT_H

#include "lib/plan/timetable.h"

enum { PLACEMENT_UNUSED = -1 };

/* Some like nodes that a waiting job wants. */
struct waiting_part {
    uint32_t nodes;
    uint32_t slots, gpus;      /* on each */
    struct memory_rule memory; /* 0 MB is all of a node's */
    const char *constraint;    /* with no counts; NULL for any node */
    const bool *named;         /* for each node; NULL if the part names no host */
    const bool *refused;       /* for each node: its owner excluded it; NULL if none */
    const bool *excluded;      /* for each node: we have excluded it; NULL if none */
};

struct waiting_job {
    struct claim claim;
    const struct partition *partition;
    const struct partition *reservation; /* whose nodes it must stay in, or NULL */
    time_t not_before;
    const struct waiting_part *parts;
    size_t part_count;
};

/* Whether and when one node can take one part. */
struct chance {
    time_t room_at;  /* as far as running jobs go; TIME_NEVER if the node is not for this part */
    time_t start_at; /* the first time, from the placement's on, that promises allow too */
    bool preempts;   /* it would end other jobs to start at room_at */
};

/* A search, and what it found. */
struct placement_search {
    const struct waiting_job *job;
    const struct timetable *timetable;
    struct pool *pool;
    long *steps_left;

    time_t start;
    struct chance *chances; /* for each part, then for each node */
    int *part_of_node;      /* as last matched, or PLACEMENT_UNUSED */
};

enum placement_result {
    PLACEMENT_FOUND,
    PLACEMENT_NONE,    /* not even on an idle cluster with every node up */
    PLACEMENT_UNKNOWN, /* the steps or the memory ran out */
};

/* The caller fills the first four fields. */
enum placement_result placement_find(struct placement_search *placement);

const struct chance *placement_chance(const struct placement_search *placement, size_t part,
                                      size_t node);

/* Matches again at the same time, from those nodes alone that may_use() gives each part. If that
 * fails, the old matching stays. */
typedef bool placement_filter(const struct placement_search *placement, size_t part, size_t node);
bool placement_match_within(struct placement_search *placement, placement_filter *may_use);

#endif
