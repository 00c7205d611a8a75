/* signals.h: how the starter passes a signal on to the script exactly once.
 *
 * Slurm sends a signal to the starter alone, to its process group, or to all of the job's
 * processes, and nothing in the signal says which. So the starter keeps a witness: a child that
 * does nothing. What the witness gets too, the script has had already. */
#ifndef NODESPEC_STARTER_SIGNALS_H
#define NODESPEC_STARTER_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Starters tell each other these. They are real-time signals, so none is lost in a queue. */
enum {
    SIGNAL_SCRIPT_BEGAN = 44, /* from the script's process */
    SIGNAL_SCRIPT_ENDED,      /* with its status, if the login shell is not replaced by it */
    SIGNAL_CPU_USED,          /* a step has used one more share of cput: see limits.h */
    SIGNAL_OVER_PCPUT,        /* a step's process has passed pcput */
    SIGNAL_OVER_MEMORY,       /* the kernel has killed a step's process */
};

/* The seconds to wait for a signal when nothing else is due. */
enum { A_LONG_TIME = 86400 };

/* Blocks every signal, so that the starter takes each when it is ready to. */
void signals_block(void);
/* For a child that is about to run the user's program. */
void signals_unblock(void);
/* Waits for any signal. Returns its number, or 0 once the time has passed. */
int signals_wait(double seconds, siginfo_t *info);
/* The same, but it also returns 0 when poll() gives POLLPRI for that file, unless that is -1. */
int signals_wait_or_change(double seconds, int file, siginfo_t *info);
bool signal_is_pending(int number);

struct witness {
    pid_t pid;
    int socket;
};

struct witness witness_start(void);
bool witness_got(const struct witness *witness, int number);
void witness_end(const struct witness *witness);

#endif
