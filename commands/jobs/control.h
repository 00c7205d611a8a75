/* control.h: does one thing to each of the jobs that a command line names. */
#ifndef NODESPEC_CONTROL_H
#define NODESPEC_CONTROL_H

#include "commands/jobs/status.h"
#include "lib/request/array.h"

struct control {
    int (*apply)(const struct job_view *view, struct errmsg *err);
    bool whole_arrays;    /* apply takes those; otherwise it gets their batches in turn */
    const char *unknown;  /* the words for a job that does not exist; NULL for the usual ones */
    struct array indexes; /* from -t; {0} for all elements */
};

/* These end the command if the text is not good. */
void control_read_indexes(struct control *control, const char *text);
void control_read_holds(const char *text);

/* Goes on past a failure, reporting it. Returns the last failure's status, or 0. */
int control_jobs(const struct control *control, char *const *ids, size_t count);

/* qdel, and qhold and qrls for the holds that control_read_holds() gave, or else the user's. */
extern const struct control control_delete, control_hold, control_release;
int control_holds_main(int argc, char **argv, struct control control, const char *usage);

#endif
