/* ending.h: Torque's exit statuses for a job that the batch system ended, or never began.
 *
 * Slurm keeps only the wait status of a job's first task. So the starter tells each of these by
 * dying of a signal that stands for it, which the controller and slurmdbd then both keep. Stored
 * jobs hold these numbers: add rows, and change none. */
#ifndef NODESPEC_ENDING_H
#define NODESPEC_ENDING_H

enum ending {
    ENDING_NOT_LAUNCHED = -1,
    ENDING_ABORTED = -2, /* by a prologue, or for want of its start folder */
    ENDING_NODE_FAILED = -4,
    ENDING_UNDELIVERED = -9, /* the script ended with 0, but its files did not arrive */
    ENDING_OVER_MEMORY = -10,
    ENDING_OVER_WALLTIME = -11,
    ENDING_OVER_CPU_TIME = -12,
    ENDING_NO_SCRIPT = 254, /* the login shell could not run, or never ran the script */
    ENDING_SIGNALLED = 256, /* plus the signal */
};

enum { SLURM_OUT_OF_MEMORY = 253 }; /* what Slurm keeps in place of a wait status */

/* Torque's exit status for the wait status of a job's first task. */
int ending_status(int wait_status);
/* The reverse: the signal that stands for a status, or 0 if it is a plain exit code. */
int ending_signal(int status);

#endif
