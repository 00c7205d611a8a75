/* describe.h: fills in what a brief says of the job. All of this runs as the user. */
#ifndef NODESPEC_DESCRIBE_H
#define NODESPEC_DESCRIBE_H

#include "lib/start/brief.h"
#include "plugins/spank/task.h"

/* For any task: its node, and the limits on its processes. */
void describe_task(struct task *task, struct brief *brief);
/* For the task that starts the job on a node, once brief has its tmpdir. Root's scripts get some of
 * this, so that comes from the controller, and not from variables that the user could have set. */
int describe_job(struct task *task, struct brief *brief);

#endif
