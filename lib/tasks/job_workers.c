#include "lib/tasks/job_workers.h"

#include "lib/util/text.h"

#include <inttypes.h>
#include <sys/param.h>

/* What every profile sets, so that a worker can find its part of the work. */
static const struct {
    const char *name;
    enum profile_field field;
} common_variables[] = {
    {ENV_PREFIX "WORKER_INDEX", FIELD_INDEX},
    {ENV_PREFIX "WORKER_COUNT", FIELD_COUNT},
};

int job_workers_read_record(struct pool *pool, struct job_workers *workers,
                            const struct record *record, struct errmsg *err)
{
    workers->native = record->native;
    workers->part_cpus = record->part_cpus;
    return profile_parse(pool, record->workers, &workers->profile, err);
}

uint32_t job_workers_size_on(const struct job_workers *workers, size_t node)
{
    const struct layout_node *at = &workers->layout->nodes[node];
    uint32_t threads = at->threads ? at->threads : workers->profile.threads;

    if (!at->threads && workers->profile.one_per_node)
        return 1;
    if (!threads)
        return at->ranks;
    return MIN(at->ranks, MAX(at->cpus / threads, 1));
}

uint64_t job_workers_first_slot(const struct job_workers *workers, size_t node)
{
    uint64_t slot = 0;

    for (size_t i = 0; i < node; i++)
        slot += workers->layout->nodes[i].ranks;
    return slot;
}

/* A native job may hold CPUs that its tasks do not account for, as with --exclusive. A step may
 * hold fewer than its job, as with --exact. */
static uint32_t slots_here(const struct job_workers *workers)
{
    const struct layout_node *here = &workers->layout->nodes[workers->node];

    if (!workers->cpus)
        return here->cpus;
    if (workers->native && !here->threads)
        return workers->cpus;
    return MIN(workers->cpus, here->cpus);
}

static uint32_t share_of_slots(const struct job_workers *workers, uint64_t processes)
{
    uint32_t share = (uint32_t)MAX(slots_here(workers) / MAX(processes, 1), 1);

    /* Several parts of a select= can share a node, and a process belongs to one of them. Only the
     * first component can hold such parts. */
    if (workers->part_cpus && workers->layout->nodes[workers->node].component == 0)
        return MIN(share, workers->part_cpus);
    return share;
}

/* Later Slurm releases hand the job's own --cpus-per-task down to each step. That is no choice of
 * the user's, and must not beat ompthreads=. */
static bool is_jobs_own(const struct layout_node *node, uint32_t cpus_per_task)
{
    return node->threads && cpus_per_task > 1 &&
           (uint64_t)cpus_per_task * node->ranks == node->cpus;
}

uint32_t job_workers_threads(const struct job_workers *workers, uint64_t processes,
                             uint32_t cpus_per_task)
{
    const struct layout_node *here = &workers->layout->nodes[workers->node];
    uint32_t share = share_of_slots(workers, processes);

    if (cpus_per_task && !is_jobs_own(here, cpus_per_task))
        return cpus_per_task;
    if (here->threads)
        return here->threads;
    if (workers->profile.threads)
        return MIN(workers->profile.threads, share);
    return share;
}

/* In a native job the node's count is --cpus-per-task, which says nothing of OpenMP. */
static bool has_ompthreads(const struct job_workers *workers)
{
    return !workers->native && workers->layout->nodes[workers->node].threads;
}

struct worker job_workers_one_of(const struct job_workers *workers, uint64_t processes,
                                 uint32_t cpus_per_task)
{
    struct worker worker = {.local_count = processes,
                            .threads = job_workers_threads(workers, processes, cpus_per_task)};

    worker.cpus = has_ompthreads(workers) ? share_of_slots(workers, processes) : worker.threads;
    return worker;
}

uint32_t job_workers_ncpus(const struct job_workers *workers)
{
    uint32_t threads = workers->layout->nodes[workers->node].threads;

    return threads ? threads : share_of_slots(workers, 1);
}

struct worker job_workers_script(const struct job_workers *workers)
{
    struct worker script = job_workers_one_of(workers, 1, 0);

    script.local_count = job_workers_size_on(workers, workers->node);
    for (size_t node = 0; node < workers->layout->count; node++)
        script.count += job_workers_size_on(workers, node);
    return script;
}

/* How many processes fit in a worker's CPUs, at one thread each unless the user says otherwise. */
static uint64_t processes_that_fit(const struct job_workers *workers, const struct worker *worker)
{
    uint64_t threads = 1;

    if (worker->users_threads)
        threads = worker->users_threads;
    else if (workers->own_threads)
        threads = workers->own_threads;
    else if (has_ompthreads(workers))
        threads = worker->threads;
    return MAX(worker->cpus / threads, 1);
}

static int fill_fields(struct pool *pool, const struct job_workers *workers,
                       const struct worker *worker, const char *fields[PROFILE_FIELDS])
{
    const uint64_t numbers[PROFILE_FIELDS] = {
        [FIELD_THREADS] = worker->threads,
        [FIELD_PROCESSES] = processes_that_fit(workers, worker),
        [FIELD_SLOTS] = slots_here(workers),
        [FIELD_INDEX] = worker->index,
        [FIELD_COUNT] = worker->count,
        [FIELD_LOCAL_INDEX] = worker->local_index,
        [FIELD_LOCAL_COUNT] = worker->local_count,
    };

    for (int field = 0; field < PROFILE_FIELDS; field++) {
        fields[field] = pool_printf(pool, "%" PRIu64, numbers[field]);
        if (!fields[field])
            return -1;
    }
    fields[FIELD_FIRST_HOST] = workers->layout->nodes[0].host;
    fields[FIELD_HOST_FILE] = workers->host_file ? workers->host_file : "";
    return 0;
}

static bool would_beat_users_count(const char *name)
{
    return text_equal(name, THREADS_VARIABLE) || text_equal(name, "OPENBLAS_NUM_THREADS");
}

int job_workers_variables(struct pool *pool, const struct job_workers *workers,
                          const struct worker *worker,
                          void (*give)(void *context, const char *name, const char *value),
                          void *context)
{
    const struct profile *profile = &workers->profile;
    bool user_has_count = worker->users_threads || workers->own_threads || has_ompthreads(workers);
    const char *fields[PROFILE_FIELDS];

    if (fill_fields(pool, workers, worker, fields) < 0)
        return -1;
    /* This one alone: OpenBLAS and MKL follow it, and their own variables would beat a script's
     * "export OMP_NUM_THREADS". */
    if (!workers->own_threads || has_ompthreads(workers))
        give(context, THREADS_VARIABLE, fields[FIELD_THREADS]);
    for (size_t i = 0; profile->name && i < ARRAY_SIZE(common_variables); i++)
        give(context, common_variables[i].name, fields[common_variables[i].field]);
    for (size_t i = 0; i < profile->names.count; i++) {
        const char *value = profile_expand(pool, profile->values.item[i], fields);

        if (!value)
            return -1;
        if (!user_has_count || !would_beat_users_count(profile->names.item[i]))
            give(context, profile->names.item[i], value);
    }
    return 0;
}
