/* qos.h: the site's qualities of service, as the controller has them from slurmdbd. Results live in
 * the pool. */
#ifndef NODESPEC_QOS_H
#define NODESPEC_QOS_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

/* Adds the name of each QOS to all, and to lenient if it accepts a job that is past a limit. A site
 * with no accounting has none. */
int qos_list(struct pool *pool, struct words *all, struct words *lenient, struct errmsg *err);

#endif
