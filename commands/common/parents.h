/* parents.h: the jobs that a dependency names. Slurm takes one that it does not know as met. */
#ifndef NODESPEC_PARENTS_H
#define NODESPEC_PARENTS_H

#include "lib/request/depend.h"

/* Returns the whole dependency in Slurm's form. A job that does not exist ends the command. */
const char *parents_check(const struct depend *depend);

#endif
