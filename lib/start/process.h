/* process.h: runs a program to its end, within a time limit. */
#ifndef NODESPEC_PROCESS_H
#define NODESPEC_PROCESS_H

#include "lib/util/errmsg.h"

#include <stdint.h>
#include <sys/types.h>

/* Members that are left 0 or NULL keep what this process has. */
struct process {
    const char *const *argv;
    const char *const *environment;
    const char *folder;
    int input, output, errors; /* without input it reads /dev/null */
    int64_t seconds;           /* its time limit */
    const char *user;          /* root gives it this user's ids and groups */
    uid_t uid;
    gid_t gid;
};

enum { PROCESS_NOT_RUN = 255 }; /* the exit status if its program cannot be run */

/* Starts it in a session of its own, with no signal blocked. Returns its id, or -1. */
pid_t process_start(const struct process *process, struct errmsg *err);
/* Returns its exit status, or 256 and the signal. Past the time limit it kills the process and its
 * group, and returns -1. */
int process_wait(const struct process *process, pid_t pid, struct errmsg *err);
int process_run(const struct process *process, struct errmsg *err);

/* Ends this process so that ending_status() gives that status. */
_Noreturn void process_end_with(int status);

#endif
