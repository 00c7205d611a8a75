/* progress.h: how far the starter has come, so that if it is killed the rest is done, once. */
#ifndef NODESPEC_PROGRESS_H
#define NODESPEC_PROGRESS_H

#include "lib/start/brief.h"

/* In order. */
enum progress {
    PROGRESS_NONE,
    PROGRESS_SCRIPT_BEGAN,
    PROGRESS_PRECANCEL_BEGAN,
    PROGRESS_EPILOGUES_BEGAN,
    PROGRESS_STAGED_OUT,
    PROGRESS_DONE,
};

/* The user can write the file, so root reads from it only whether to ask the controller. */
enum progress progress_read(const struct brief *brief);
void progress_note(const struct brief *brief, enum progress progress);

#endif
