/* call.h: how libtorque reaches Slurm.
 *
 * libslurm prints, exits on a bad slurm.conf, and loads plugins that need its symbols to be global.
 * None of that may happen in a host such as Open OnDemand, so each call runs a small program:
 *
 *     torque-call VERB OPERAND [ARGUMENT...]
 *
 * For each object it prints the name on a line, then a line "\tNAME\tRESOURCE\tVALUE" for each
 * attribute. The last line is CALL_END and the exit status: a host that ignores SIGCHLD cannot get
 * that from wait(). No name or value holds a control character. */
#ifndef NODESPEC_CALL_H
#define NODESPEC_CALL_H

#include "libtorque/failure.h"

#define CALL_PROGRAM (NODESPEC_LIBEXECDIR "/torque-call")
#define CALL_END "\f"

struct call {
    int status; /* as in errmsg.h */
    char *output;
    char message[FAILURE_MAX_TEXT]; /* the first line of what went wrong */
};

/* arguments starts with CALL_PROGRAM and ends with NULL. Release call->output with free(); it is
 * NULL unless the status is 0. */
void call_run(const char *const *arguments, struct call *call);

/* Runs a program and waits for it. streams are its 0, 1 and 2, with -1 for the host's own. Returns
 * 0 or an error number. */
int call_spawn(const char *const *arguments, const int streams[3]);
/* Moves a descriptor above the standard streams, which a daemon may have closed. -1 stays -1. */
int call_above_streams(int fd);

#endif
