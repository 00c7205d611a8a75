/* tend.h: what to change in a waiting job of unlike parts, so that Slurm's backfill scheduler,
 * which plans each component alone, treats it as one job. Pure functions of a view of jobs and
 * nodes. */
#ifndef NODESPEC_TEND_H
#define NODESPEC_TEND_H

#include "lib/plan/placement.h"

enum { TEND_NO_COMPONENT = -1 };

/* One of Slurm's jobs, as backfill last left it. */
struct waiting_component {
    uint32_t priority;
    int32_t nice;
    time_t reserved_for; /* the start for which it holds nodes; 0 if it holds none */
};

struct tended_job {
    /* A part for each component, or for each count. Its parts are needed only by tend_match(). */
    struct waiting_job job;
    uint64_t nodes; /* in all */
    const struct waiting_component *components;
    size_t component_count; /* 1 for a job with counted features */
    bool is_pinned;         /* its counted features have made way for our exclusions */
    bool is_unseen;         /* backfill has not planned it, as it was gated or parked */
};

/* Whether tend_match() could change anything. It costs a look at every node, and this does not. */
enum tend_urgency { TEND_IF_TIME_IS_LEFT, TEND_NOW };
enum tend_urgency tend_urgency(const struct tended_job *tended, const struct timetable *timetable);

struct tend_match {
    enum {
        TEND_UNKNOWN, /* the steps or the memory ran out */
        TEND_KEEP,    /* our exclusions are good as they are */
        TEND_EXCLUDE, /* replace them */
        TEND_CLEAR,   /* drop them: no placement is known that they could serve */
    } verdict;
    bool **excluded; /* for TEND_EXCLUDE: for each component, then for each node */
    bool starts_now;
    int latest; /* the component whose nodes come free last, or TEND_NO_COMPONENT */
};

/* Finds the job's earliest placement, and the exclusions that lead Slurm to it. Where that changes
 * the job's plan, the timetable is told, for the jobs that come after it. */
struct tend_match tend_match(const struct tended_job *tended, struct timetable *timetable,
                             struct pool *pool, long *steps_left);

/* What a job with counts must exclude while it is not pinned: the nodes that could fill the count
 * of a part which names other hosts. NULL if memory runs out. */
char *tend_unnamed_hosts(const struct tended_job *tended, const struct inventory *inventory,
                         struct pool *pool);

/* The component that backfill should plan first, or TEND_NO_COMPONENT if the order is good. */
int tend_late_component(const struct tended_job *tended);
/* Fills nice, one for each component, so that first comes first and the job keeps its place. */
void tend_put_first(const struct tended_job *tended, int first, int32_t *nice);

#endif
