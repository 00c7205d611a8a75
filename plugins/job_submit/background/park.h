/* park.h: Slurm holds a job to its limits one component at a time, so those that pass reserve nodes
 * for a job that cannot start. Parking excludes every node: the job reserves none, and unlike a
 * held one it still gains priority with age. It is unparked to let Slurm try again. */
#ifndef NODESPEC_PARK_H
#define NODESPEC_PARK_H

#include "plugins/job_submit/background/waiting.h"

/* What tells that a limit may have room again. */
struct parking {
    time_t now, in_charge_since;
    uint32_t limits_digest;         /* changes when an administrator changes a limit */
    const slurm_job_info_t **ended; /* jobs that ran and have ended, the latest first */
    size_t ended_count;
};

/* Lives in the round's pool. Returns -1 if memory runs out. */
int park_begin(struct round *round, struct parking *parking);

/* Slurm's name for the limit that holds one of the components back; NULL if there is none. */
const char *park_limit(const struct waiting *job);

/* Whether a job that this limit holds back should be parked now. */
bool park_is_due(const struct parking *parking, const struct waiting *job, const char *limit);
/* Whether the limit of a parked job may have room for it. */
bool park_is_over(const struct parking *parking, const struct waiting *job,
                  const struct tending *tending);

#endif
