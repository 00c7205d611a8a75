/* answer.h: what a call to the controller returned, as our own kind of error. */
#ifndef NODESPEC_ANSWER_H
#define NODESPEC_ANSWER_H

#include "lib/util/errmsg.h"

/* Torque's exit statuses for job control, beside those of errmsg.h. */
enum {
    STATUS_NOT_HELD = 70,
    STATUS_UNKNOWN_SIGNAL = 167,
    STATUS_RUNNING = 169,
    STATUS_NOT_RERUNNABLE = 192,
    STATUS_UNKNOWN_NODE = 216,
};

/* Slurm's error number for a result: some calls return it, others leave it in errno. */
int answer_code(int result);
/* Returns 0 for success. Otherwise returns -1 and fills err. */
int answer_check(int result, struct errmsg *err);

#endif
