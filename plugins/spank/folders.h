/* folders.h: a job's TMPDIR on this node, and the files that its output goes to. */
#ifndef NODESPEC_FOLDERS_H
#define NODESPEC_FOLDERS_H

#include "lib/start/brief.h"
#include "plugins/spank/task.h"

/* As root, before Slurm gives the step folders of the job's own, as job_container/tmpfs does. */
void folders_remember_node(void);
/* As root: makes the folders that the site has named, if they are missing. */
void folders_make_parents(const struct node_options *options);

/* The rest run as the user. */

/* Finds or makes the job's own folder, and gives it to the task unless the user has set TMPDIR. */
int folders_give_tmpdir(struct task *task, struct brief *brief);
/* Slurm opens the output for appending, so that a rerun keeps it. This empties it on a first run.
 */
void folders_start_output(struct task *task);
/* Describes the job's streams, and makes their spools if output is delivered at the end. */
int folders_find_streams(struct task *task, struct brief *brief);
/* Once the brief is safe, so that they will be delivered: has the task write to those spools. */
int folders_use_spools(struct task *task, const struct brief *brief);
/* Takes back what was made, for a job whose brief could not be written. */
void folders_undo(const struct brief *brief);

#endif
