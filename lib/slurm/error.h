/* error.h: what a call to the controller returned, as our own kind of error. */
#ifndef NODESPEC_ERROR_H
#define NODESPEC_ERROR_H

#include "lib/util/errmsg.h"

/* Slurm's error number for a result: some calls return it, others leave it in errno. */
int error_code(int result);
/* Returns 0 for success. Otherwise returns -1 and fills err. */
int error_check(int result, struct errmsg *err);

#endif
