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

uint32_t job_workers_size_on(const struct job_workers *workers, size_t node)
{
    const struct layout_node *at = &workers->layout->nodes[node];
    uint32_t threads = at->threads ? at->threads : workers->profile.threads;

    if (!at->threads && workers->profile.one_per_node)
        return 1;
    return threads ? MIN(at->ranks, MAX(at->cpus / threads, 1)) : at->ranks;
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
    return workers->native && !here->threads ? workers->cpus : MIN(workers->cpus, here->cpus);
}

uint32_t job_workers_threads(const struct job_workers *workers, uint64_t processes,
                             uint32_t cpus_per_task)
{
    const struct layout_node *here = &workers->layout->nodes[workers->node];
    /* Later Slurm releases hand the job's own --cpus-per-task down to each step. */
    bool inherited = (uint64_t)cpus_per_task * here->ranks == here->cpus;
    uint32_t share = (uint32_t)MAX(slots_here(workers) / MAX(processes, 1), 1);

    if (cpus_per_task && !(here->threads && inherited && cpus_per_task > 1))
        return cpus_per_task;
    if (here->threads)
        return here->threads;
    return workers->profile.threads ? MIN(workers->profile.threads, share) : share;
}

struct worker job_workers_script(const struct job_workers *workers)
{
    struct worker script = {.local_count = job_workers_size_on(workers, workers->node),
                            .threads = job_workers_threads(workers, 1, 0)};

    for (size_t node = 0; node < workers->layout->count; node++)
        script.count += job_workers_size_on(workers, node);
    return script;
}

static int fill_fields(struct pool *pool, const struct job_workers *workers,
                       const struct worker *worker, const char *fields[PROFILE_FIELDS])
{
    const uint64_t numbers[PROFILE_FIELDS] = {
        [FIELD_THREADS] = worker->threads,
        [FIELD_SLOTS] = slots_here(workers),
        [FIELD_INDEX] = worker->index,
        [FIELD_COUNT] = worker->count,
        [FIELD_LOCAL_INDEX] = worker->local_index,
        [FIELD_LOCAL_COUNT] = worker->local_count,
    };

    for (int field = 0; field < PROFILE_FIELDS; field++) {
        if (!(fields[field] = pool_printf(pool, "%" PRIu64, numbers[field])))
            return -1;
    }
    fields[FIELD_FIRST_HOST] = workers->layout->nodes[0].host;
    fields[FIELD_HOST_FILE] = workers->host_file ? workers->host_file : "";
    return 0;
}

int job_workers_variables(struct pool *pool, const struct job_workers *workers,
                          const struct worker *worker,
                          void (*give)(void *context, const char *name, const char *value),
                          void *context)
{
    const struct profile *profile = &workers->profile;
    const char *fields[PROFILE_FIELDS];

    if (fill_fields(pool, workers, worker, fields) < 0)
        return -1;
    /* This one alone: OpenBLAS and MKL follow it, and their own variables would beat a script's
     * "export OMP_NUM_THREADS". */
    give(context, "OMP_NUM_THREADS", fields[FIELD_THREADS]);
    for (size_t i = 0; profile->name && i < ARRAY_SIZE(common_variables); i++)
        give(context, common_variables[i].name, fields[common_variables[i].field]);
    for (size_t i = 0; i < profile->names.count; i++) {
        const char *value = profile_expand(pool, profile->values.item[i], fields);

        if (!value)
            return -1;
        give(context, profile->names.item[i], value);
    }
    return 0;
}
