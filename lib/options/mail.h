/* mail.h: Torque's mail points as Slurm's mail types. */
#ifndef NODESPEC_MAIL_H
#define NODESPEC_MAIL_H

#include "lib/util/errmsg.h"

enum mail_event { MAIL_ON_BEGIN = 1, MAIL_ON_END = 2, MAIL_ON_FAILURE = 4 };

/* Reads the value of -m, such as "abe" or "n". Returns its events, or -1 and fills err. */
int mail_points_parse(const char *text, struct errmsg *err);
/* Checks the value of -M. */
int mail_users_check(const char *text, struct errmsg *err);

#endif
