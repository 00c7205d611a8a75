/* counterpart.h: Torque's and PBS Pro's settings that have no effect here, and Slurm's for them. */
#ifndef NODESPEC_COUNTERPART_H
#define NODESPEC_COUNTERPART_H

#include "lib/policy/store.h"

/* Refuses a name that is neither a setting of ours nor one of those, and names the nearest. */
int counterpart_check_name(enum scope scope, const char *name, struct errmsg *err);

/* Whether a setting has no effect here, and Slurm needs nothing in its place. */
bool counterpart_is_needless(const char *name);

/* Whether an entry has less effect here than it had. If so, fills note with what to do instead. */
bool counterpart_note(const struct section *section, const struct store_entry *entry,
                      struct errmsg *note);

#endif
