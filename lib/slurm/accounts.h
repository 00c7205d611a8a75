/* accounts.h: the QOS and associations that the controller has from slurmdbd. */
#ifndef NODESPEC_ACCOUNTS_H
#define NODESPEC_ACCOUNTS_H

#include "lib/plan/accounting.h"
#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

/* Asks the controller, so it must not run under the controller's locks. The result lives in the
 * pool. Under PrivateData a user gets only their own associations, or none. */
int accounts_load(struct pool *pool, struct accounting *accounting, struct errmsg *err);

#endif
