/* submitter_only.h: the variables that sbatch has from qsub's user, and that the job must not get.
 *
 * sbatch's own variables become the job's: only so does the job get what other SPANK plugins set
 * there, and those plugins need the user's, such as KRB5CCNAME. So one more variable lists a
 * digest of each NAME=value that is not for the job, and the job_submit plugin removes those. One
 * that a plugin has changed has another digest, and stays. */
#ifndef NODESPEC_SUBMITTER_ONLY_H
#define NODESPEC_SUBMITTER_ONLY_H

#include "lib/formats/environment.h"
#include "lib/util/words.h"

#include <stdint.h>

#define ENV_SUBMITTER_ONLY ENV_PREFIX "SUBMITTER_ONLY"

enum { SUBMITTER_ONLY_MAX = 8000 }; /* what fits in one variable */

struct submitter_only {
    uint64_t *digests; /* sorted */
    size_t count;
};

/* The NAME=value entry that lists these entries. NULL if memory runs out. */
char *submitter_only_write(struct pool *pool, const struct words *entries);
/* Reads that variable's value, which may be NULL. Returns -1 if memory runs out. */
int submitter_only_read(struct pool *pool, const char *value, struct submitter_only *list);
bool submitter_only_has(const struct submitter_only *list, const char *entry);

#endif
