/* round.h: one round of the background pass: what its duties see, and how they change a job. */
#ifndef NODESPEC_ROUND_H
#define NODESPEC_ROUND_H

#include "lib/jobs/job_controller.h"
#include "lib/policy/policy.h"

struct round {
    struct job_table jobs; /* all of them, with their hosts */
    struct policy *policy; /* no older than the jobs; NULL if none has ever loaded */
    const struct inventory *inventory;
    time_t now;
    uint64_t begun;           /* on thread_clock(), before the jobs were loaded */
    struct job_reader reader; /* gives no names of users, as a directory can block */
    time_t in_charge_since;   /* when this controller's pass began */
    struct pool pool;         /* lasts for the round */

    bool *changed;      /* for each of Slurm's records: this round has sent it an update */
    unsigned next_look; /* milliseconds; 0 while no duty has asked for another round */
};

/* Asks for another round, as a duty has jobs to look after. The shortest wish counts. On a long
 * queue the pass waits longer, to keep its cost bounded. */
void round_look_again(struct round *round, unsigned milliseconds);

/* Gives each job that has not ended, and each such batch of an array. It lasts for the call. */
void round_visit_unfinished(struct round *round,
                            void (*visit)(struct round *round, const struct job *job,
                                          void *context),
                            void *context);

/* Reads the record on a job's first component, or on an array's element. Returns false if there is
 * none that can be read. */
bool round_read_record(struct pool *pool, const slurm_job_info_t *info, struct record *record);

/* Sends change, which slurm_init_job_desc_msg() made, to one of Slurm's records: one component, one
 * element, or the elements of an array that still wait as one. Unless record is NULL, it replaces
 * that one's record in the same request. */
int round_update(struct round *round, const slurm_job_info_t *info, job_desc_msg_t *change,
                 const struct record *record, struct errmsg *err);
/* The same, for an update that asks no leave. Slurm stores one and then checks whether the job's
 * partition would run it, and here that is no failure. */
int round_store(struct round *round, const slurm_job_info_t *info, job_desc_msg_t *change,
                const struct record *record, struct errmsg *err);
/* Whether a duty has updated it, so that what the round has loaded of it is out of date. */
bool round_has_changed(const struct round *round, const slurm_job_info_t *info);

/* Logs what could not be done for a job. A failure comes back in each round, so this writes a line
 * a minute at most. */
void round_log_failure(const slurm_job_info_t *info, const char *what, const struct errmsg *err);

#endif
