/* prologue.h: the site's prologue, which runs as root once the task has written the job's files.
 * By then the task is the user's, so root starts the program beforehand and has it wait. */
#ifndef NODESPEC_PROLOGUE_H
#define NODESPEC_PROLOGUE_H

#include "lib/start/site_script.h"

/* In the task, while it is still root. brief is the path of root's copy. */
void prologue_stand_by(const char *brief);
/* In the task, as the user. Copies what the prologue wrote to the task's output and errors. */
enum script_result prologue_run(bool shows_output);

#endif
