/* tend_change.h: all that tending wants of one job, and how that is sent to Slurm. */
#ifndef NODESPEC_TEND_CHANGE_H
#define NODESPEC_TEND_CHANGE_H

#include "plugins/job_submit/background/tend_view.h"

struct tend_change {
    const char **our_exclusions; /* for each component */
    int32_t *nice;               /* likewise */
    const char *features;        /* of a job with counts; NULL to leave them */
    struct tending tending;
    bool opens_gate;
    bool lifts_hold; /* that Slurm put on a job which our pinning made impossible */
};

/* A change that changes nothing, in the view's pool. Returns false if memory runs out. */
bool tend_change_begin(const struct tend_view *view, struct tend_change *change);

/* Sends what differs from the view. Returns how many requests that took, or -1 and fills err. A job
 * that has been changed since the round loaded it is left for the next round. */
int tend_change_send(struct round *round, const struct tend_view *view,
                     const struct tend_change *change, struct errmsg *err);

#endif
