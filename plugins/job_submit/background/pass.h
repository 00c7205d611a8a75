/* pass.h: the one thread that looks after jobs once they are submitted. In each round it loads the
 * jobs through Slurm's public calls, and gives them to each of its duties. It keeps nothing that it
 * cannot rebuild from Slurm, and with no job to look after it makes no request. */
#ifndef NODESPEC_PASS_H
#define NODESPEC_PASS_H

/* Starts the thread. Later calls do nothing. */
int pass_start(void);

/* Asks for a round soon, and another a little later: a plugin is called before Slurm has stored the
 * job or the change. Safe under the controller's locks. */
void pass_wake(void);
/* The same for a command that waits for the outcome. On a long queue it is served sooner. */
void pass_wake_for_command(void);

#endif
