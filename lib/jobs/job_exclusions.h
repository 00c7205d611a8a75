/* job_exclusions.h: tells the nodes that a job's owner has excluded from those that we have.
 *
 * The divider of own_exclusions.h does that, but Slurm sorts the list of a new job and drops it. So
 * until the background pass has put it back, the record or a note has the owner's. */
#ifndef NODESPEC_JOB_EXCLUSIONS_H
#define NODESPEC_JOB_EXCLUSIONS_H

#include "lib/formats/record.h"
#include "lib/slurm/compat_jobs.h"

/* Host lists, which may be "". */
struct exclusions {
    const char *owners; /* NULL if memory ran out */
    const char *ours;
};

/* For one of a job's components. */
struct exclusions job_exclusions(struct pool *pool, const struct tending *tending,
                                 slurm_job_info_t *const *components, size_t count, size_t index);

#endif
