/* error.h: what a call to the controller returned, as our own kind of error. */
#ifndef NODESPEC_ERROR_H
#define NODESPEC_ERROR_H

#include "lib/util/errmsg.h"

#include <stdbool.h>

/* Slurm's error number for a result: some calls return it, others leave it in errno. */
int error_code(int result);
/* Returns 0 for success. Otherwise returns -1 and fills err. */
int error_check(int result, struct errmsg *err);
/* Fills err with Torque's words for a server that does not answer, and returns -1. */
int error_unreachable(const char *cause, struct errmsg *err);
/* Whether a request that failed with this code was sent, so that it may yet be carried out. */
bool error_leaves_doubt(int code);

#endif
