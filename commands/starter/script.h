/* script.h: the command by which the login shell runs the job's script.
 *
 * Torque writes the script's name to the input of a login shell that has no arguments, so that a
 * profile may set $1, or start another shell. We write a call of the starter in its place. That one
 * line suits every shell, whatever the script's arguments, and tells us that the script has run. */
#ifndef NODESPEC_STARTER_SCRIPT_H
#define NODESPEC_STARTER_SCRIPT_H

#include "lib/util/words.h"

#include <sys/types.h>

#define SCRIPT_OPTION "--script"

/* The line, for the starter with that id. command is the script, after a shell if it needs one. */
const char *script_line(pid_t starter, const struct words *command, const struct words *arguments);
/* What the line calls, with the word after SCRIPT_OPTION. */
_Noreturn void script_run(const char *word);

/* After a failed exec: says why, and exits as a shell would. */
_Noreturn void script_cannot_run(const char *path);
/* Torque's status for the wait status of a user's program. */
int script_status(int wait_status);

#endif
