/* child.h: runs Slurm's commands. A fault ends the command. */
#ifndef NODESPEC_CHILD_H
#define NODESPEC_CHILD_H

#include "lib/util/words.h"

#include <sys/types.h>

/* Whether a NAME=value entry would steer Slurm's commands. */
bool child_is_steered_by(const char *entry);
/* Our environment, less those, but with what leads to the controller. */
struct words child_environment(void);
/* Starts one of Slurm's commands, with these descriptors as its 0, 1 and 2. */
pid_t child_spawn(const struct words *argv, const struct words *environment, int input, int output,
                  int error);
/* The same, as the leader of a new session. That is killed when we end, however we do, or when we
 * start the next such command. */
pid_t child_spawn_tied(const struct words *argv, const struct words *environment, int input,
                       int output, int error);
/* The exit status, or 128 and the signal. */
int child_wait(pid_t pid);
/* A pipe that no program inherits unasked. */
void child_pipe(int ends[2]);
/* A file in memory that a program inherits, holding length bytes. */
int child_file(const char *content, size_t length);

#endif
