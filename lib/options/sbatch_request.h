/* sbatch_request.h: the request of a job that comes with sbatch's arguments. */
#ifndef NODESPEC_SBATCH_REQUEST_H
#define NODESPEC_SBATCH_REQUEST_H

#include "lib/options/options.h"
#include "lib/options/sbatch_options.h"
#include "lib/util/words.h"

/* Whether the header of a script has a #PBS line. */
bool sbatch_script_has_pbs(const char *script);
/* Whether a job asks to be treated as Torque's. If not, it is native. */
bool sbatch_job_is_ours(const char *script, const struct sbatch_options *own);

/* Reads the script's #PBS lines, then --nodespec, then sbatch's own options, each winning over the
 * one before. Adds to notices a line for each #PBS option that sbatch cannot honour. */
int sbatch_request_read(struct pool *pool, const char *script, const struct sbatch_options *own,
                        time_t now, struct options *options, struct words *notices,
                        struct errmsg *err);

#endif
