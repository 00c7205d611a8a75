/* job_workers.h: the workers of a running job, and the threads and variables that each of them
 * gets. */
#ifndef NODESPEC_JOB_WORKERS_H
#define NODESPEC_JOB_WORKERS_H

#include "lib/formats/environment.h"
#include "lib/formats/profile.h"
#include "lib/slurm/layout.h"

/* In a job with a profile: the path of the file that has one line for each worker. */
#define ENV_WORKER_FILE ENV_PREFIX "WORKER_FILE"

/* A job as one process on one of its nodes sees it. Borrows the layout and host_file. */
struct job_workers {
    const struct layout *layout;
    size_t node; /* a position in the layout */
    struct profile profile;
    bool native;
    uint32_t cpus; /* that Slurm lets this step use here; 0 if that is not known */
    const char *host_file;
};

/* One of the processes that a launcher starts together. */
struct worker {
    uint64_t index, count;
    uint64_t local_index, local_count; /* on this node */
    uint32_t threads;
};

/* How many workers a node has room for. */
uint32_t job_workers_size_on(const struct job_workers *workers, size_t node);
/* The lines of the node file that come before a node's. */
uint64_t job_workers_first_slot(const struct job_workers *workers, size_t node);

/* The threads for each of some processes that share this node. cpus_per_task is what their
 * launcher was told, or 0. */
uint32_t job_workers_threads(const struct job_workers *workers, uint64_t processes,
                             uint32_t cpus_per_task);
/* The job's script, which stands for the first of all the workers that there is room for. */
struct worker job_workers_script(const struct job_workers *workers);

/* Calls give() for each of a worker's variables. A later one replaces an earlier one of that name.
 * Returns -1 if memory runs out. */
int job_workers_variables(struct pool *pool, const struct job_workers *workers,
                          const struct worker *worker,
                          void (*give)(void *context, const char *name, const char *value),
                          void *context);

#endif
