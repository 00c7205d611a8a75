/* job_table.h: Slurm's job records, grouped into jobs as Torque counts them. */
#ifndef NODESPEC_JOB_TABLE_H
#define NODESPEC_JOB_TABLE_H

#include "lib/request/jobid.h"
#include "lib/slurm/compat_jobs.h"

/* Starts as {0}. */
struct job_table {
    job_info_msg_t *message;
    slurm_job_info_t **sorted; /* by job, then by component or index */
    size_t count;
};

/* One job, one whole array, or one element. It borrows from its table. */
struct slurm_job {
    struct jobid id;
    slurm_job_info_t *const *records; /* a heterogeneous job's components, or an array's records */
    size_t record_count;
};

/* Which jobs to load; {0} is all of them. */
struct job_scope {
    enum { SCOPE_ALL, SCOPE_USER, SCOPE_JOB } kind;
    uint32_t number; /* of the user or the job */
    bool hosts;      /* with what job_hosts() needs */
};

/* Replaces the table's content. A job that Slurm does not know gives an empty table, not an error.
 */
int job_table_load(struct job_table *table, struct job_scope scope, struct errmsg *err);
void job_table_release(struct job_table *table);

/* Gives the jobs in order of their ids, an array as one. *position starts as 0. */
bool job_table_next(const struct job_table *table, size_t *position, struct slurm_job *job);
/* A bare number finds a whole array too. */
bool job_table_find(const struct job_table *table, struct jobid id, struct slurm_job *job);

/* Gives an array's elements in order, and any other job as itself. The walk starts as {0}. */
struct job_walk {
    size_t info;
    uint32_t index;
};

bool job_next_element(const struct slurm_job *job, struct job_walk *walk,
                      struct slurm_job *element);

/* Like job_next_element(), but the elements that Slurm still keeps in one record come as one array.
 */
bool job_next_batch(const struct slurm_job *job, struct job_walk *walk, struct slurm_job *batch);
/* How many elements such a batch stands for. */
uint32_t job_batch_size(const struct slurm_job *batch);

/* The steps of all jobs that the user may see; NULL on failure. Release them with
 * slurm_free_job_step_info_response_msg(). */
job_step_info_response_msg_t *job_steps_load(void);

#endif
