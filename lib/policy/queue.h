/* queue.h: the one model of a queue, which qmgr's file and the Lua policy both fill. */
#ifndef NODESPEC_QUEUE_H
#define NODESPEC_QUEUE_H

#include "lib/plan/plan.h"
#include "lib/policy/submitter.h"
#include "lib/util/words.h"

enum { QUEUE_MAX_COUNT = 4096 };

#define OUTPUT_AT_END "at_end"

/* Names as Torque lists them: "alice", "alice@host", "-bob" to shut out, "*" for anyone. */
struct access_list {
    bool enabled;
    struct words names;
};

/* A string that is not set is NULL, and a limit of 0 is no limit. The server is a queue too: its
 * defaults and limits stand in where a queue has none. */
struct queue {
    const char *name;
    bool routing;       /* passes its jobs on to the first of route that takes them */
    struct words route; /* names of queues */
    bool enabled, started, route_only;
    struct resources defaults, min, max;
    struct access_list users, groups;
    bool either_list;        /* being on one of the two lists is enough */
    struct words disallowed; /* kinds of job, such as job_array */
    uint32_t max_array_size, max_queuable, max_user_queuable;
    uint32_t max_running, max_user_run, max_group_run; /* in force only through a QOS */
    const char *partition, *qos, *account;
    struct plan_rules rules;
    const char *output;        /* "live" or OUTPUT_AT_END; if NULL, as the server says */
    const char *default_queue; /* the server's */
    bool counts_native_jobs;   /* the server's: Slurm's own jobs take the licence "job" too */
    bool paused;               /* the server's: scheduling is False, so no queue starts jobs */
    bool speaks_pbspro;        /* the server's: qstat and its kin answer in that dialect */
    bool reads_rest_lines;     /* the server's: #PBS lines count in jobs from Slurm's API */
};

/* A queue that takes every job, as a partition does until the policy says more of it. */
static inline struct queue queue_open(const char *name)
{
    return (struct queue){.name = name, .enabled = true, .started = true};
}

/* Whether a queue of that name can be added to count others. */
int queue_check_new(const char *name, size_t count, struct errmsg *err);

/* Where the queue's jobs run: the partition it names, else the one of its name, else the default
 * one. If there is none, returns NULL and fills err. */
const struct partition *queue_partition(const struct queue *queue,
                                        const struct inventory *inventory, struct errmsg *err);

/* Whether the queue is enabled, and takes this kind of job from this user. routed says that the
 * job comes from another queue. */
int queue_check_access(const struct queue *queue, const struct queue *server,
                       const struct submitter *who, const struct request *request, bool routed,
                       struct errmsg *err);
/* Whether resources lie within the queue's minima and maxima, or else the server's. */
int queue_check_limits(const struct queue *queue, const struct queue *server,
                       const struct resources *resources, struct errmsg *err);
/* Gives resources what they lack from the queue, then from the server. A default that lies past a
 * limit becomes that limit. The values are borrowed. */
void queue_fill_defaults(const struct queue *queue, const struct queue *server,
                         struct resources *resources);
/* How the queue's jobs are placed. The server's neednodes stands in if it has none. */
struct plan_rules queue_rules(const struct queue *queue, const struct queue *server);
/* Whether the nodes, procs, ncpus and select among the defaults can all hold at once. */
int queue_check_default_shape(const struct queue *queue, struct errmsg *err);
/* Whether a value came from a queue or the server. */
bool resource_is_default(const struct resource *resource);
/* The queue's minimum or maximum, or else the server's. Its text is NULL if neither has one. */
const struct resource *queue_limit(const struct queue *queue, const struct queue *server,
                                   enum resource_id id, bool maximum);

#endif
