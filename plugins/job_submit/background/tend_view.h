/* tend_view.h: a waiting job of unlike parts, as Slurm holds it and as lib/plan/tend.h sees it. */
#ifndef NODESPEC_TEND_VIEW_H
#define NODESPEC_TEND_VIEW_H

#include "lib/plan/tend.h"
#include "plugins/job_submit/background/waiting.h"

struct tend_view {
    const struct waiting *waiting;
    struct record record;
    const char *counts; /* its counted features; NULL for a job of several components */
    /* For each component, as host lists: */
    const char **owners_exclusions, **our_exclusions;
    struct tended_job tended;
    struct pool *pool;
};

/* Fills in all but the parts. Returns false for a job that is not ours to tend, or no longer has
 * the shape that its record gives, and if memory runs out. */
bool tend_view_read(struct pool *pool, const struct inventory *inventory,
                    const struct waiting *waiting, size_t rank, struct tend_view *view);
/* Adds the parts, which costs a look at every node. Returns false as above. */
bool tend_view_add_parts(struct tend_view *view, const struct inventory *inventory);

/* The features that stand in for the counts while the job is pinned. NULL if memory runs out. */
const char *tend_view_plain_features(const struct tend_view *view);

#endif
