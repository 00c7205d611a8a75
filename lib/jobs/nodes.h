/* nodes.h: Slurm's nodes in Torque's terms. */
#ifndef NODESPEC_NODES_H
#define NODESPEC_NODES_H

#include "lib/jobs/job.h"
#include "lib/jobs/report.h"
#include "lib/slurm/job_table.h"

enum node_condition { NODE_DOWN = 1, NODE_OFFLINE = 2, NODE_FULL = 4, NODE_UNKNOWN = 8 };

/* Starts as {0}. */
struct node_table {
    bool with_used_gpus, with_suspended_jobs; /* set these before loading */
    node_info_msg_t *message;
    const node_info_t **item; /* in Slurm's order */
    size_t count;
    const node_info_t **by_name;
    struct node_use *uses; /* for each of the message's nodes; NULL until node_table_add_jobs() */
    struct job_table jobs; /* the last that were loaded for that */
    struct pool pool;
};

int node_table_load(struct node_table *table, struct errmsg *err);
/* Finds out which jobs run on these nodes. It asks the controller only if one of them is in use. */
int node_table_add_jobs(struct node_table *table, const node_info_t *const *wanted, size_t count,
                        struct job_reader *reader, struct errmsg *err);

struct node_jobs {
    const char *ids; /* of those that run, with blanks between them; NULL if there are none */
    uint32_t running;
    uint32_t suspended; /* complete only with with_suspended_jobs */
};

struct node_jobs node_jobs(const struct node_table *table, const node_info_t *node);

const node_info_t *node_find(const struct node_table *table, const char *name); /* or NULL */

unsigned node_conditions(const node_info_t *node); /* of enum node_condition; 0 is free */
enum { NODE_STATE_SIZE = 48 };
char *node_state(const node_info_t *node, char text[NODE_STATE_SIZE]);
const char *node_note(const node_info_t *node); /* or NULL */
int node_report(const struct node_table *table, const node_info_t *node, struct pool *pool,
                struct report *report, struct errmsg *err);

/* A NULL note leaves the node's as it is, and an empty one removes it. */
enum node_action { NODE_KEEP_STATE, NODE_SET_OFFLINE, NODE_SET_ONLINE };
int node_change(const node_info_t *node, enum node_action action, const char *note,
                struct errmsg *err);

#endif
