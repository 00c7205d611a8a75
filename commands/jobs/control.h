/* control.h: does one thing to each of the jobs that a command line names. */
#ifndef NODESPEC_CONTROL_H
#define NODESPEC_CONTROL_H

#include "commands/jobs/status.h"
#include "lib/jobs/job_action.h"

/* These end the command if the text is not good. */
void control_read_indexes(struct job_action *action, const char *text);
unsigned control_read_holds(const char *text);

/* Goes on past a failure, reporting it. Returns the last failure's status, or 0. */
int control_jobs(const struct job_action *action, char *const *ids, size_t count);

/* All of qhold or qrls. */
int control_holds_main(int argc, char **argv,
                       struct job_action (*action_for)(const unsigned *holds), const char *usage);

#endif
