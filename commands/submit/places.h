/* places.h: a job's folders and output files, checked while the user is still there. A fault ends
 * the command. */
#ifndef NODESPEC_PLACES_H
#define NODESPEC_PLACES_H

#include "lib/options/options.h"
#include "lib/util/words.h"

struct places {
    const char *work;  /* PBS_O_WORKDIR */
    const char *start; /* of -d; NULL for the home folder */
    const char *base;  /* where a relative path starts */
};

void places_find(const struct options *options, struct places *places);
/* Slurm's pattern for one stream, 'o' or 'e', with -j and -k applied. variables are the job's. */
const char *places_output(const struct options *options, const struct places *places,
                          const struct words *variables, char stream);
/* A NAME=value entry, with its value as a path on the cluster if the site's path map says so. */
const char *places_map_variable(const char *entry);

#endif
