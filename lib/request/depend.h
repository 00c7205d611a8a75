/* depend.h: Torque's -W depend= as Slurm's --dependency, and what of it Slurm lacks. */
#ifndef NODESPEC_DEPEND_H
#define NODESPEC_DEPEND_H

#include "lib/request/jobid.h"
#include "lib/util/pool.h"

enum { DEPEND_MAX_JOBS = 8192 };

struct depend_parent {
    const char *type; /* Slurm's: after, afterok, afternotok or afterany */
    struct jobid id;
    bool must_be_array;
    /* Torque's afternotokarray wants every element to fail, where Slurm's wants one. So the caller
     * must add ",afternotok:ID_INDEX" for each element. */
    bool all_must_fail;
};

enum depend_event { EVENT_START, EVENT_SUCCESS, EVENT_FAILURE, EVENT_END };

/* What Slurm lacks, and the controller's pass watches for instead. */
struct depend_watch {
    enum watch_kind {
        WATCH_ON,       /* the job waits for count jobs that name it with before */
        WATCH_BEFORE,   /* the event of this job counts for that one */
        WATCH_ELEMENTS, /* the job waits for the event of count elements of that array */
    } kind;
    enum depend_event event;
    uint32_t job, count;
};

struct depend {
    const char *text;  /* as it was given; borrowed */
    const char *slurm; /* such as afterok:12:13_4,afterany:14; may be empty */
    struct depend_parent *parents;
    size_t count;
    bool needs_elements; /* some parent has all_must_fail */
    struct depend_watch *watches;
    size_t watch_count;
    const char *watched; /* those alone, in Torque's form; NULL if there are none */
    bool is_awaited;     /* one of them keeps this job waiting */
};

/* Reads text such as "afterok:12.head:13[4],afteranyarray:14[]". The result lives in the pool. */
int depend_parse(struct pool *pool, const char *text, struct depend *depend, struct errmsg *err);

#endif
