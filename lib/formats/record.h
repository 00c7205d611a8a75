/* record.h: a resolved request and its plan, as kept with the job. After submission only the
 * controller's background pass changes it. Every later release must read what this one writes: add
 * keys, and change none. */
#ifndef NODESPEC_RECORD_H
#define NODESPEC_RECORD_H

#include "lib/formats/change.h"
#include "lib/plan/plan.h"

#include <time.h>

/* The job's variable that holds the record for the SPANK plugin. */
#define RECORD_VARIABLE "NODESPEC_RECORD"

enum {
    RECORD_VERSION = 1,
    RECORD_MAX_TEXT = 130000,   /* Linux takes no variable past 128 KiB */
    RECORD_MAX_COMMENT = 60000, /* slurmdbd keeps 64 KiB of admin_comment */
};

/* What the background pass keeps while it tends a waiting job of unlike parts. */
struct tending {
    bool divides_exclusions;       /* as own_exclusions.h says; a new job has the two kinds mixed */
    const char *owners_exclusions; /* while they are mixed; NULL if the planner made none */
    time_t gate;       /* a begin time that is ours: it lets the pass match the job before Slurm */
    time_t parked_at;  /* since then it is kept from reserving nodes; 0 if it is not */
    const char *limit; /* why it is parked: Slurm's name for the reason */
    uint32_t limits_digest; /* of the site's limits when it was parked */
    bool cannot_be_pinned;  /* Slurm found fault with the nodes that the pass had matched */
    const char *counts; /* its counted features, while the pass has put plain ones in their place */
};

struct record {
    const char *server;
    const char *queue, *partition;
    const char *first_queue; /* where it was sent, if it was routed from there; else NULL */
    bool native;             /* a Slurm job that only has a worker profile */
    bool queue_stopped;      /* the controller holds it: its queue is stopped, or routes */
    bool awaits_jobs;        /* the controller holds it for a dependency that Slurm lacks */
    bool user_hold;  /* the owner's hold lies under the controller's, as Slurm keeps only one */
    bool owns_queue; /* false in the records of release 0.1, which kept a move in the notes */
    bool unsettled;  /* a change is half made, and undo says how to take it back */
    struct resources resources;
    struct attributes attributes;
    struct extent *extents; /* one for each component */
    size_t extent_count;
    struct span *order;
    size_t order_count;
    bool shares_cores;   /* as in the plan */
    uint32_t part_cpus;  /* of the first part of a select=; otherwise 0 */
    const char *workers; /* the worker profile, as a JSON object; NULL if there is none */
    bool spools_output;  /* its output is delivered when it ends */
    bool replanned;      /* the record in the job's environment is out of date */
    bool unrouted;       /* it waits in a routing queue */
    bool takes_account;  /* it named no account, and has yet to reach the queue that gives one */
    const char *undo;    /* as job_settings_encode() writes it */
    const char *met;     /* the jobs and elements that count towards its dependency so far */
    struct tending tending;
    struct change_verdict verdict; /* on the last change that was asked for */
};

/* The text for RECORD_VARIABLE, which leaves out what a node has no use for. */
char *record_for_node(const struct record *record, struct pool *pool, struct errmsg *err);
/* The job's admin_comment: comment, which may be NULL, and then the record. A record past
 * RECORD_MAX_COMMENT loses its order, and its list of nodes is cut. */
char *record_for_comment(const struct record *record, const char *comment, struct pool *pool,
                         struct errmsg *err);
/* The same, in place of the record that comment holds. */
char *record_replace(const struct record *record, const char *comment, struct pool *pool,
                     struct errmsg *err);

/* Where the record starts in an admin_comment, which may be NULL. NULL if it has none. */
const char *record_in_comment(const char *comment);
/* Whether the record in a comment has tending.counts. It does not read the rest. */
bool record_keeps_counts(const char *comment);
/* Reads the record at the start of text, checking all of it. The result lives in the pool. */
int record_parse(struct pool *pool, const char *text, struct record *record, struct errmsg *err);
/* Reads only the fields that come before resources, which is all that a list of jobs needs. They
 * take the first record_head_length() bytes, and are the same for most jobs of a queue. */
int record_parse_head(struct pool *pool, const char *text, struct record *record,
                      struct errmsg *err);
size_t record_head_length(const char *text);

#endif
