/* people.h: the site's users, and the accounts and QOS that each gets. Slurm knows nothing of Unix
 * groups, so each group that counts for limits and shares becomes an account. */
#ifndef NODESPEC_IMPORT_PEOPLE_H
#define NODESPEC_IMPORT_PEOPLE_H

#include "commands/nodespec/import/partitions.h"

/* The account of users who are in no such group. */
#define OTHER_USERS "others"

/* Completes the credentials of kinds USER and ACCOUNT. A user's default account comes first in its
 * accounts. After the real users come the newcomers, the one with no group last. */
void people_plan(struct site *site);
/* Whether the lists of the partition's queue, and the server's, admit a user. */
bool people_may_use(const struct site *site, const struct site_partition *partition,
                    const struct credential *user);
/* Adds the file "group", with the groups that the new files count on. */
void people_add_group_file(struct site *site);

#endif
