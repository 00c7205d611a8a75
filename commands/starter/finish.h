/* finish.h: what follows a job's script. The starter does it at once if it can, and whatever is
 * left when starter-root calls it again. Each step is done only once. */
#ifndef NODESPEC_STARTER_FINISH_H
#define NODESPEC_STARTER_FINISH_H

#include "lib/start/brief.h"

/* Writes the line that tools look for in a job's errors. */
void finish_say_killed(const char *cause);
/* That line, for a job that passed its memory on this node, or in a task on any of them. */
void finish_say_over_memory(const struct brief *brief, bool is_here);
void finish_precancel(const struct brief *brief);
/* Those that run as the user. */
void finish_epilogues(const struct brief *brief);
/* Stages files out and delivers the output. Returns -1, having said so, if any did not arrive. */
int finish_files(const struct brief *brief);

/* For starter-root, before and after the site's epilogue. The descriptors hold what that wrote. */
int finish_late_epilogues(const struct brief *brief);
int finish_late_files(const struct brief *brief, int output, int errors);

#endif
