/* options.h: what qsub's options mean, once directives and command line are merged. */
#ifndef NODESPEC_OPTIONS_H
#define NODESPEC_OPTIONS_H

#include "lib/options/values.h"

/* A later option replaces an earlier one, and the command line replaces directives; -l and -W do
 * so name by name. Only what then counts is checked. Needs no cluster and no file. */
int options_read(struct pool *pool, const struct written_options *directives,
                 const struct written_options *command, time_t now, struct options *options,
                 struct errmsg *err);

/* The value as it was written: empty for an option that takes none, NULL if it was not given. */
const char *options_text(const struct options *options, enum option_id id);
/* The first option given that has any of these flags, or NULL. */
const struct written_option *options_with_flag(const struct options *options, unsigned flags);

#endif
