/* child.h: runs Slurm's commands. A fault ends the command. */
#ifndef NODESPEC_CHILD_H
#define NODESPEC_CHILD_H

#include "lib/util/words.h"

#include <sys/types.h>

/* Our environment, less all that would steer Slurm's commands. */
struct words child_environment(void);
/* Starts one of Slurm's commands, with these descriptors as its 0, 1 and 2. */
pid_t child_spawn(const struct words *argv, const struct words *environment, int input, int output,
                  int error);
/* The exit status, or 128 and the signal. */
int child_wait(pid_t pid);
/* A pipe that no program inherits unasked. */
void child_pipe(int ends[2]);
/* A file in memory that a program inherits, holding length bytes. */
int child_file(const char *content, size_t length);

#endif
