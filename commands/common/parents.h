/* parents.h: the jobs that a dependency names. */
#ifndef NODESPEC_PARENTS_H
#define NODESPEC_PARENTS_H

#include "lib/request/depend.h"

/* Returns what job_parents_judge() does. A failure ends the command. */
const char *parents_check(const struct depend *depend);

#endif
