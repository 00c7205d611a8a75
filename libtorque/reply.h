/* reply.h: the output of a call as Torque's lists. */
#ifndef NODESPEC_REPLY_H
#define NODESPEC_REPLY_H

#include "libtorque/include/pbs_ifl.h"

/* Cuts text up, and keeps only the wanted attributes, or with NULL all. Release *list with
 * pbs_statfree(). Returns -1, and no list, if memory runs out. */
int reply_parse(char *text, const struct attrl *wanted, struct batch_status **list);

#endif
