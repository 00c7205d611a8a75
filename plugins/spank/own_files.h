/* own_files.h: the files that a job names for its first node: its own prologue and epilogue, and
 * those to stage in and out. All of this runs as the user. */
#ifndef NODESPEC_OWN_FILES_H
#define NODESPEC_OWN_FILES_H

#include "lib/start/brief.h"
#include "plugins/spank/task.h"

/* Puts their full paths in the brief, while the job's variables are at hand. */
int own_files_find(struct task *task, struct brief *brief);

#endif
