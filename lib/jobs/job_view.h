/* job_view.h: one job in Torque's terms. Every command and libtorque stand on this. */
#ifndef NODESPEC_JOB_VIEW_H
#define NODESPEC_JOB_VIEW_H

#include "lib/formats/notes.h"
#include "lib/formats/record.h"
#include "lib/slurm/job_table.h"

enum hold {
    HOLD_USER = 1,
    HOLD_SYSTEM = 2,
    HOLD_DEPENDENCY = 4,
    HOLD_SLOT_LIMIT = 8,
    HOLD_QUEUE = 16, /* a user hold that stands for a queue which is not started */
};

/* The last record that was read, which the next job often has too. */
struct record_cache {
    struct pool pool;
    const char *text;
    struct record record;
};

/* What the views of many jobs share. Starts as {.default_server = ..., .now = time(NULL)}. */
struct viewer {
    const char *(*default_server)(void); /* for a job whose record names none */
    time_t now;
    struct pool scratch; /* lasts until the next view */
    struct record_cache head, whole;
    struct pool name_pool;
    void *users, *groups;
};

void viewer_release(struct viewer *viewer);

/* Valid until the viewer's next view. Its strings are as users wrote them, unsafe on a terminal. */
struct job_view {
    struct viewer *viewer;
    struct job job;
    const slurm_job_info_t *info; /* the part that speaks for the job */
    const struct record *head;    /* as record_parse_head() fills it; NULL for a native job */
    struct job_notes notes;
    char id[JOBID_TEXT_SIZE];
    const char *server, *name, *user, *queue;
    char state;     /* Q, H, W, R, S, E or C */
    unsigned holds; /* of enum hold */
    bool started;   /* it has, or had, nodes; never so for a whole array */
};

int job_view_create(struct viewer *viewer, const struct job *job, struct job_view *view,
                    struct errmsg *err);

/* The whole record, read on demand; NULL for a native job. */
const struct record *job_record(const struct job_view *view);
const char *job_group(const struct job_view *view); /* NULL if memory runs out */
uint64_t job_walltime(const struct job_view *view); /* seconds; 0 if there is no limit */
uint64_t job_elapsed(const struct job_view *view);
/* Whether the controller is to release the job when its queue is started. */
bool job_in_stopped_queue(const struct job_view *view);
/* Whether Slurm removed the job because its dependency can never hold. */
bool job_lost_dependency(const struct job_view *view);
/* Returns false for a job that has none: it has not ended, or was deleted before it started. */
bool job_exit_status(const struct job_view *view, int *status);

#endif
