/* database.h: the rows that slurmdbd keeps of jobs, as plain structs. */
#ifndef NODESPEC_DATABASE_H
#define NODESPEC_DATABASE_H

#include "lib/jobs/steps.h"
#include "lib/request/jobid.h"

#include <sys/types.h>

enum row_text {
    ROW_NAME,
    ROW_PARTITION,
    ROW_ACCOUNT,
    ROW_HOSTS, /* a host list; NULL if it never started */
    ROW_WORK_DIR,
    ROW_ADMIN_COMMENT,
    ROW_COMMENT,
    ROW_INDEXES, /* of the elements that had no record of their own: see database_row_has() */
    ROW_TEXT_COUNT
};

/* One run of a job, of one of its components, or of an element. */
struct database_row {
    struct jobid id; /* as Torque names it; JOBID_ARRAY for the row that has ROW_INDEXES */
    uint32_t component, slurm_number;
    uid_t uid;
    gid_t gid;
    uint32_t state; /* Slurm's, with its flags */
    int wait_status;
    uid_t deleted_by; /* (uid_t)-1 if nobody did */
    time_t submitted_at, eligible_at, started_at, ended_at;
    uint32_t elapsed, limit_minutes, node_count, cpus;
    uint64_t memory;                  /* bytes */
    const char *text[ROW_TEXT_COUNT]; /* NULL where it is empty */
    struct steps steps;               /* those that have ended */
};

/* Either some jobs, with their steps; or without them, all jobs that were there since a time. */
struct database_query {
    const struct jobid *ids;
    size_t id_count;
    time_t since;
    const uid_t *user; /* NULL for everyone */
    int seconds;       /* to wait for the answer */
};

struct database_rows {
    struct database_row *item;
    size_t count;
};

bool database_exists(void);
/* The rows live in the pool, in no order. Those that PrivateData hides are left out. */
int database_load(struct pool *pool, const struct database_query *query, struct database_rows *rows,
                  struct errmsg *err);

/* Whether ROW_INDEXES holds an index. All that it holds are below database_row_limit(). */
bool database_row_has(const struct database_row *row, uint32_t index);
uint32_t database_row_limit(const struct database_row *row);

#endif
