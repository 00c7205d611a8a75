/* job_workers.h: the workers of a running job, and the threads and variables that each of them
 * gets. */
#ifndef NODESPEC_JOB_WORKERS_H
#define NODESPEC_JOB_WORKERS_H

#include "lib/formats/environment.h"
#include "lib/formats/profile.h"
#include "lib/slurm/layout.h"
#include "lib/tasks/own_threads.h"

/* In a job with a profile: the path of the file that has one line for each worker. */
#define ENV_WORKER_FILE ENV_PREFIX "WORKER_FILE"
/* In a job whose script sets OMP_NUM_THREADS: the most that it sets, as in struct own_threads. */
#define ENV_OWN_THREADS ENV_PREFIX "OWN_THREADS"

/* Slurm names a node's GPUs in these. The SPANK plugin marks them as defaults, so that a launcher
 * can tell them from the user's choice. */
#define ENV_GPU_VARIABLES                                                                          \
    "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"

/* A job as one process on one of its nodes sees it. Borrows the layout and host_file. */
struct job_workers {
    const struct layout *layout;
    size_t node;   /* a position in the layout */
    uint32_t cpus; /* that Slurm lets this step use here; 0 if that is not known */
    const char *host_file;
    uint32_t own_threads; /* the value of ENV_OWN_THREADS, or 0 */
    /* From the record. */
    struct profile profile;
    bool native;
    uint32_t part_cpus;
};

/* One of the processes that a launcher starts together. */
struct worker {
    uint64_t index, count;
    uint64_t local_index, local_count; /* on this node */
    uint32_t threads;
    uint32_t cpus;          /* its share of the node, which ompthreads= may leave partly unused */
    uint64_t users_threads; /* the user's own value of OMP_NUM_THREADS, or 0 */
};

/* Fills the members that come from the record. The profile lives in the pool. */
int job_workers_read_record(struct pool *pool, struct job_workers *workers,
                            const struct record *record, struct errmsg *err);

/* How many workers a node has room for. */
uint32_t job_workers_size_on(const struct job_workers *workers, size_t node);
/* The lines of the node file that come before a node's. */
uint64_t job_workers_first_slot(const struct job_workers *workers, size_t node);

/* The threads for each of some processes that share this node. cpus_per_task is what their
 * launcher was told, or 0. */
uint32_t job_workers_threads(const struct job_workers *workers, uint64_t processes,
                             uint32_t cpus_per_task);
/* The first of those processes, with all that is known of it on this node. */
struct worker job_workers_one_of(const struct job_workers *workers, uint64_t processes,
                                 uint32_t cpus_per_task);
/* PBS Pro's NCPUS: the script's threads, whatever the profile says. */
uint32_t job_workers_ncpus(const struct job_workers *workers);
/* The job's script, which stands for the first of all the workers that there is room for. */
struct worker job_workers_script(const struct job_workers *workers);

/* Calls give() for each of a worker's variables. A later one replaces an earlier one of that name.
 * Returns -1 if memory runs out. */
int job_workers_variables(struct pool *pool, const struct job_workers *workers,
                          const struct worker *worker,
                          void (*give)(void *context, const char *name, const char *value),
                          void *context);

#endif
