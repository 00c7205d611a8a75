/* watch.h: the starter's work while the script runs: signals, limits and the last warning. */
#ifndef NODESPEC_STARTER_WATCH_H
#define NODESPEC_STARTER_WATCH_H

#include "commands/starter/login.h"

struct outcome {
    int status;      /* Torque's */
    bool got_term;   /* so Slurm may be ending the job */
    bool ran_script; /* false if a login shell ended without doing so */
};

/* Starts the job's first program, and returns when it and all that it left behind have ended. */
struct outcome watch_job(const struct brief *brief, const struct login *login);

#endif
