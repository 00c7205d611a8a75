/* qos_limits.h: limits on running jobs, and the sacctmgr commands that put them in force. The
 * import writes these commands and the doctor prints them. */
#ifndef NODESPEC_QOS_LIMITS_H
#define NODESPEC_QOS_LIMITS_H

#include "lib/util/pool.h"

#include <stdint.h>

/* The QOS of a job that names none. The server's limits go there. */
#define QOS_USUAL "normal"

/* Whose use a limit counts. */
enum limit_scope { LIMIT_TOTAL, LIMIT_PER_USER, LIMIT_PER_ACCOUNT, LIMIT_PER_JOB, LIMIT_SCOPES };
/* What it counts. Jobs are counted by the licence "job", which a job takes once whatever its
 * parts: MaxJobs and GrpJobs would count each part. */
enum limit_unit { LIMIT_JOBS, LIMIT_CPUS, LIMIT_NODES, LIMIT_MEGABYTES, LIMIT_GPUS, LIMIT_UNITS };

/* Starts as {0}, and 0 is no limit. */
struct qos_limits {
    uint64_t amount[LIMIT_SCOPES][LIMIT_UNITS];
};

/* The scope of qmgr's max_running, max_user_run or max_group_run; -1 for another name. */
int qos_limits_scope(const char *setting);

/* These return text in the pool, or NULL if memory runs out. */

/* The QOS that a queue's partition has; QOS_USUAL for the server, which is NULL. */
const char *qos_limits_name(struct pool *pool, const char *queue);
/* As in "GrpTRES=license/job=3,cpu=8 MaxTRESPerUser=license/job=1"; empty if there is no limit. */
const char *qos_limits_fields(struct pool *pool, const struct qos_limits *limits);
/* The command that sets the limits of a QOS, and makes Slurm refuse a job that they never admit. */
const char *qos_limits_command(struct pool *pool, const char *qos, const struct qos_limits *limits);

#endif
