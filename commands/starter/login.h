/* login.h: how a job's first program is started. For a job of qsub's that is a login shell. */
#ifndef NODESPEC_STARTER_LOGIN_H
#define NODESPEC_STARTER_LOGIN_H

#include "lib/formats/launch.h"
#include "lib/start/brief.h"

#include <sys/types.h>

struct login {
    const char *const *command; /* what Slurm would have run */
    const char *shell;          /* NULL to run that as it is, as for a job of sbatch's */
    const char *line;           /* has the shell run the script; NULL for a person's shell */
};

/* Reads what qsub asked for, leaves the user's own text in Slurm's copy of the script, and sets
 * this process's umask, folder and variables. Returns 0, or having said why the job's status. */
int login_prepare(const struct brief *brief, const char *const *command, struct login *login);
/* Returns the child's id, or -1. */
pid_t login_start(const struct brief *brief, const struct login *login);

#endif
