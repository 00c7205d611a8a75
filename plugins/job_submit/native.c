#include "plugins/job_submit/native.h"

#include "lib/formats/exchange.h"
#include "lib/plan/native_workers.h"
#include "lib/slurm/cluster.h"
#include "plugins/job_submit/background/site.h"
#include "plugins/job_submit/background/snapshot.h"
#include "plugins/job_submit/descriptor.h"
#include "plugins/job_submit/job_licence.h"

/* A job that may get a worker profile. */
struct native {
    job_desc_msg_t *job;
    const struct policy *policy;
    const struct inventory *inventory; /* NULL if the job can do without */
    const char *asked;                 /* the profile that it names; NULL for its queue's default */
    struct pool pool;
};

/* Spreads the workers evenly, and checks them against the partition. SLURM_NTASKS_PER_NODE stays
 * unset: srun spreads evenly without it, and with it warns of Hydra's one task on each node. */
static int settle_shape(const struct native *native, struct errmsg *err)
{
    job_desc_msg_t *job = native->job;
    const struct partition *partition = inventory_partition(native->inventory, job->partition);
    struct geometry geometry = descriptor_geometry(job);

    if (!partition)
        return errmsg_set(err, STATUS_UNKNOWN_QUEUE,
                          "--" OPTION_WORKERS
                          " needs one partition that exists; name it with --partition");
    if (job->max_nodes != job->min_nodes)
        geometry.nodes = 0;
    if (workers_fit(&geometry, native->inventory, partition, err) < 0)
        return errmsg_prefix(err, "--" OPTION_WORKERS);
    if (geometry.tasks_per_node)
        job->ntasks_per_node = (uint16_t)geometry.tasks_per_node;
    return 0;
}

static int attach_record(struct native *native, const char *partition, const char *workers,
                         struct errmsg *err)
{
    uint32_t threads = descriptor_geometry(native->job).cpus_per_task;
    struct extent extent = {
        .floating = true, .cpus = threads ? threads : 1, .ranks = 1, .threads = threads};
    const struct record record = {
        .server = policy_server(native->policy, cluster_name()),
        .queue = partition,
        .partition = partition,
        .native = true,
        .extents = &extent,
        .extent_count = 1,
        .workers = workers,
    };

    return descriptor_attach_record(native->job, &record, &native->pool, err) ? 0 : -1;
}

static const char *partition_name(const struct native *native)
{
    const struct partition *usual;

    if (native->job->partition)
        return native->job->partition;
    usual = inventory_partition(native->inventory, NULL);
    return usual ? usual->name : NULL;
}

/* A queue's default changes no shape and refuses no job. */
static int attach_workers(struct native *native, struct errmsg *err)
{
    job_desc_msg_t *job = native->job;
    const char *partition = partition_name(native), *workers;
    bool overcommits = job->overcommit && job->overcommit != NO_VAL8;

    if (policy_native_workers(native->policy, &native->pool, partition, native->asked, &workers,
                              err) < 0)
        return -1;
    if (native->asked && overcommits)
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "--" OPTION_WORKERS
                          ": each worker needs CPUs of its own; leave out --overcommit");
    if (native->asked && settle_shape(native, err) < 0)
        return -1;
    descriptor_strip(job);
    if (!workers || overcommits)
        return 0;
    return attach_record(native, partition, workers, err);
}

/* Just after a restart or a reconfigure, the job waits rather than run without its profile. */
static enum native_outcome give_profile(struct native *native, struct errmsg *err)
{
    struct snapshot *snapshot = NULL;
    int result;

    if (native->asked || !native->job->partition) {
        snapshot = snapshot_acquire_since(slurm_conf.last_update);
        if (!snapshot)
            return NATIVE_ASK_AGAIN;
        native->inventory = snapshot->inventory;
    }
    result = attach_workers(native, err);
    snapshot_release(snapshot);
    pool_release(&native->pool);
    return result < 0 ? NATIVE_REFUSED : NATIVE_ACCEPTED;
}

static enum native_outcome submit(job_desc_msg_t *job, const struct policy *policy,
                                  struct errmsg *err)
{
    struct native native = {
        .job = job, .policy = policy, .asked = descriptor_option(job, OPTION_WORKERS)};
    bool is_plain_batch_job = job->script && job->het_job_offset == NO_VAL;
    bool is_leader = job->het_job_offset == NO_VAL || job->het_job_offset == 0;

    if (native.asked && !is_plain_batch_job) {
        errmsg_set(err, STATUS_USAGE,
                   "--" OPTION_WORKERS
                   " is for a batch job of one component; use qsub -l workers=NAME for others");
        return NATIVE_REFUSED;
    }
    /* site_acquire() has given the cause. */
    if (native.asked && !policy)
        return NATIVE_REFUSED;
    if (policy && is_leader && policy_server_settings(policy)->counts_native_jobs)
        job_licence_take(job);
    if (policy && is_plain_batch_job && (native.asked || policy_has_native_defaults(policy)))
        return give_profile(&native, err);
    descriptor_strip(job);
    return NATIVE_ACCEPTED;
}

enum native_outcome native_submit(job_desc_msg_t *job, struct errmsg *err)
{
    struct policy *policy = site_acquire(err);
    enum native_outcome outcome = submit(job, policy, err);

    site_release(policy);
    return outcome;
}

bool native_may_change(const job_desc_msg_t *change)
{
    struct errmsg ignored;
    struct policy *policy;
    bool counts_all;

    if (!job_licence_is_dropped(change))
        return true;
    policy = site_acquire(&ignored);
    counts_all = policy && policy_server_settings(policy)->counts_native_jobs;
    site_release(policy);
    return !counts_all;
}
