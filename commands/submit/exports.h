/* exports.h: the variables that qsub gives a job. A fault ends the command. */
#ifndef NODESPEC_EXPORTS_H
#define NODESPEC_EXPORTS_H

#include "commands/submit/client.h"
#include "commands/submit/places.h"
#include "lib/util/words.h"

/* Those of -v, as NAME=value, added to entries. */
void exports_named(const struct options *options, struct words *entries);
/* All of them, as NAME=value with each name once. */
struct words exports_all(const struct options *options, const struct places *places);
/* Adds or replaces an entry. */
void exports_put(struct words *entries, const char *entry);

/* Has sbatch give a job these variables and no others, but for those that it cannot carry. */
void exports_hand_over(const struct words *variables, struct client *client);
bool exports_left_to_script(const char *entry);

#endif
