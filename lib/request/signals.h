/* signals.h: signals by name, as qsig and Moab's signal= take them. */
#ifndef NODESPEC_SIGNALS_H
#define NODESPEC_SIGNALS_H

#include "lib/util/errmsg.h"

#include <stdint.h>

/* Reads a number, or a name with or without SIG in any letter case. Returns -1 on failure. */
int signal_parse(const char *text, struct errmsg *err);
/* Reads SIGNAL@TIME: the warning that a job wants, and how long before its walltime ends. */
int warning_parse(const char *text, int *signal, uint64_t *seconds, struct errmsg *err);

#endif
