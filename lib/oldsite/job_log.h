/* job_log.h: Torque's accounting logs, the files of server_priv/accounting. A line reads
 *
 *     12/01/2026 10:00:40;E;17.head;user=ann queue=short Resource_List.nodes=2 ...
 *
 * Only the records of a job's start (S) and end (E) say what it asked for. */
#ifndef NODESPEC_OLD_JOB_LOG_H
#define NODESPEC_OLD_JOB_LOG_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

#include <stdint.h>
#include <stdio.h>

enum { JOB_LOG_MAX_LINE = 4 << 20, JOB_LOG_MAX_RESOURCES = 64 };

/* Its strings point into the reader, and last until the next line. One that is absent is NULL. */
struct logged_job {
    bool has_ended;
    bool is_array_element;
    const char *id, *user, *queue; /* always there */
    const char *group, *account, *name;
    const char *task_request; /* of qsub -L */
    struct logged_resource {
        const char *name, *value;
    } resources[JOB_LOG_MAX_RESOURCES];
    size_t resource_count;
};

enum job_log_line {
    JOB_LOG_FAILED = -1, /* the file cannot be read, or is no log at all; err says why */
    JOB_LOG_END,
    JOB_LOG_JOB,
    JOB_LOG_OTHER,   /* a record of another kind, or an empty line */
    JOB_LOG_DAMAGED, /* err says how */
};

/* Starts as {.stream = stream}, and ends in job_log_release(), which leaves the stream open. */
struct job_log {
    FILE *stream;
    uint64_t line; /* the number of the last one read */
    char *buffer;
    size_t start, end; /* of what is in the buffer and not yet used */
    bool at_end;
};

enum job_log_line job_log_next(struct job_log *log, struct logged_job *job, struct errmsg *err);
void job_log_release(struct job_log *log);

/* The value of a Resource_List entry, or NULL. */
const char *logged_job_resource(const struct logged_job *job, const char *name);

#endif
