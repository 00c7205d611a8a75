/* own_exclusions.h: a job's list of excluded nodes holds its owner's, then two commas, then ours.
 * In an update Slurm keeps the text as it is, and skips the empty name. So the two stay apart
 * through any restart, and a list that the owner sets with scontrol is all the owner's. */
#ifndef NODESPEC_OWN_EXCLUSIONS_H
#define NODESPEC_OWN_EXCLUSIONS_H

#include "lib/util/pool.h"

/* Each takes NULL for an empty list, and gives "" for one. A result in the pool is NULL if memory
 * runs out. */
char *exclusions_of_owner(struct pool *pool, const char *list);
const char *exclusions_of_ours(const char *list);
char *exclusions_join(struct pool *pool, const char *owners, const char *ours);

/* A new job's lists have no divider yet, and its record has the owner's nodes of the first
 * component. A later one for which they differ has them at the end of its admin_comment. */
#define EXCLUSIONS_NOTE "nodespec_excluded="
/* The list in such a note. NULL if the comment, which may be NULL, has none. */
const char *exclusions_in_note(const char *comment);

#endif
