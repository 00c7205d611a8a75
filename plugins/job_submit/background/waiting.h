/* waiting.h: the jobs that wait, in the order in which Slurm's backfill scheduler takes them. */
#ifndef NODESPEC_WAITING_H
#define NODESPEC_WAITING_H

#include "plugins/job_submit/background/round.h"

/* A job, one element of an array, or those of its elements that still wait as one. */
struct waiting {
    slurm_job_info_t *const *components;
    size_t count;
    const struct partition *partition; /* NULL for a job in several, or in one that is new */
    uint32_t priority;                 /* the lowest of its components' */
    bool has_unlike_parts;             /* and is ours, as far as a quick look tells */
};

/* Whether it is ours, and has several components or counted features. Reads no record. */
bool waiting_has_unlike_parts(const slurm_job_info_t *first);

/* Those of which every component is pending. The list lives in the round's pool. Returns -1 if
 * memory runs out. */
int waiting_list(struct round *round, struct waiting **list, size_t *count);

#endif
