/* record.h: a resolved request and its plan, as kept with the job. Only queue_stopped ever changes.
 * Every later release must read what this one writes: add keys, and change none. */
#ifndef NODESPEC_RECORD_H
#define NODESPEC_RECORD_H

#include "lib/plan/plan.h"

/* The job's variable that holds the record for the SPANK plugin. */
#define RECORD_VARIABLE "NODESPEC_RECORD"

enum {
    RECORD_VERSION = 1,
    RECORD_MAX_TEXT = 130000,   /* Linux takes no variable past 128 KiB */
    RECORD_MAX_COMMENT = 60000, /* slurmdbd keeps 64 KiB of admin_comment */
};

struct record {
    const char *server;
    const char *queue, *partition; /* at submission */
    const char *first_queue;       /* where it was sent, if it was routed from there; else NULL */
    bool native;                   /* a Slurm job that only has a worker profile */
    bool queue_stopped;            /* held at submission, as its queue was not started */
    struct resources resources;
    struct attributes attributes;
    struct extent *extents; /* one for each component */
    size_t extent_count;
    struct span *order;
    size_t order_count;
    bool shares_cores;   /* as in the plan */
    const char *workers; /* the worker profile, as a JSON object; NULL if there is none */
};

/* The text for RECORD_VARIABLE, which leaves out what a node has no use for. */
char *record_for_node(const struct record *record, struct pool *pool, struct errmsg *err);
/* The job's admin_comment: comment, which may be NULL, and then the record. A record past
 * RECORD_MAX_COMMENT loses its order, and its list of nodes is cut. */
char *record_for_comment(const struct record *record, const char *comment, struct pool *pool,
                         struct errmsg *err);

/* Where the record starts in an admin_comment, which may be NULL. NULL if it has none. */
const char *record_in_comment(const char *comment);
/* Reads the record at the start of text, checking all of it. The result lives in the pool. */
int record_parse(struct pool *pool, const char *text, struct record *record, struct errmsg *err);
/* Reads only the fields that come before resources, which is all that a list of jobs needs. They
 * take the first record_head_length() bytes, and are the same for most jobs of a queue. */
int record_parse_head(struct pool *pool, const char *text, struct record *record,
                      struct errmsg *err);
size_t record_head_length(const char *text);

#endif
