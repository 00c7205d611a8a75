/* user.h: who submits, and the options that name a user or a group. A fault ends the command. */
#ifndef NODESPEC_USER_H
#define NODESPEC_USER_H

#include "lib/options/options.h"

#include <pwd.h>

const struct passwd *user_entry(void);
/* Refuses -u and -P where they name another user. A -P that names this one is no account. */
void user_check(struct options *options);
/* The group of -W group_list, or NULL if the job is to have the present one. */
const char *user_group(const struct options *options);

#endif
