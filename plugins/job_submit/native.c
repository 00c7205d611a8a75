#include "plugins/job_submit/native.h"

#include "lib/plan/native_workers.h"
#include "plugins/job_submit/descriptor.h"

#include <string.h>

static struct geometry geometry_of(const job_desc_msg_t *job)
{
    bool fixed_nodes = job->min_nodes != NO_VAL && job->max_nodes == job->min_nodes;

    return (struct geometry){
        .nodes = fixed_nodes ? job->min_nodes : 0,
        .tasks = job->num_tasks == NO_VAL ? 0 : job->num_tasks,
        .tasks_per_node = job->ntasks_per_node == NO_VAL16 ? 0 : job->ntasks_per_node,
        .cpus_per_task = job->cpus_per_task == NO_VAL16 ? 0 : job->cpus_per_task,
    };
}

/* SLURM_NTASKS_PER_NODE stays unset: srun spreads evenly without it, and with it warns of Hydra's
 * one task on each node. */
static int settle_shape(job_desc_msg_t *job, const struct inventory *inventory,
                        const struct partition *partition, struct errmsg *err)
{
    struct geometry geometry = geometry_of(job);
    /* Slurm picks among several partitions, so that none of them alone can refuse the job. */
    bool several = job->partition && strchr(job->partition, ',');

    if (workers_fit(&geometry, inventory, partition, err) < 0)
        return several ? 0 : errmsg_prefix(err, "--workers");
    if (geometry.tasks_per_node)
        job->ntasks_per_node = (uint16_t)geometry.tasks_per_node;
    return 0;
}

int native_attach_workers(job_desc_msg_t *job, const char *workers, bool asked, const char *server,
                          const struct inventory *inventory, const struct partition *partition,
                          struct pool *pool, struct errmsg *err)
{
    uint32_t threads = geometry_of(job).cpus_per_task;
    struct extent extent = {
        .floating = true, .cpus = threads ? threads : 1, .ranks = 1, .threads = threads};
    const struct record record = {
        .server = server,
        .queue = partition->name,
        .partition = partition->name,
        .native = true,
        .extents = &extent,
        .extent_count = 1,
        .workers = workers,
    };

    if (job->overcommit && job->overcommit != NO_VAL8)
        return asked ? errmsg_set(err, STATUS_BAD_VALUE,
                                  "--workers: each worker needs CPUs of its own; leave out "
                                  "--overcommit")
                     : 0;
    if (asked && settle_shape(job, inventory, partition, err) < 0)
        return -1;
    return descriptor_attach_record(job, &record, pool, err) ? 0 : -1;
}
