#include "plugins/job_submit/background/occupancy.h"

#include "lib/plan/preemption.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/hostlist.h"

#include <sys/param.h>

enum {
    /* Backfill begins a promise at the last whole minute. */
    PLAN_STEP_SECONDS = 60,
    /* A guess at an epilog: long enough that an idle node is preferred to one that cleans up. */
    CLEAN_UP_SECONDS = 30,
};

struct memory_rule occupancy_memory(const slurm_job_info_t *info)
{
    if (info->pn_min_memory == NO_VAL64)
        return (struct memory_rule){0};
    return (struct memory_rule){info->pn_min_memory & ~MEM_PER_CPU,
                                info->pn_min_memory & MEM_PER_CPU};
}

time_t occupancy_duration(const slurm_job_info_t *info, const struct partition *partition)
{
    if (info->time_limit != INFINITE && info->time_limit != NO_VAL)
        return (time_t)info->time_limit * 60;
    if (partition && partition->max_seconds)
        return (time_t)partition->max_seconds;
    return TIME_UNLIMITED;
}

static struct amounts taken_on(const slurm_job_info_t *info, const struct partition *partition,
                               const struct node_facts *facts, size_t position)
{
    struct amounts taken = {.cpus = compat_job_cpus_on(info, position)};
    struct memory_rule memory = occupancy_memory(info);

    /* Slurm starts nothing on a node while a job ends there. */
    if (info->job_state & JOB_COMPLETING)
        return (struct amounts){.cpus = facts->cpus};
    if (position < info->gres_detail_cnt)
        taken.gpus = cluster_gpu_count(info->gres_detail_str[position]);
    if (partition && partition->counts_memory)
        taken.memory_mb = memory_on_node(memory, taken.cpus, facts);
    if ((info->job_state & JOB_STATE_BASE) == JOB_SUSPENDED)
        taken.cpus = 0;
    return taken;
}

static int add_running(struct timetable *timetable, struct pool *work, const slurm_job_info_t *info)
{
    const struct inventory *inventory = timetable->inventory;
    const struct partition *partition = inventory_partition(inventory, info->partition);
    struct use use = {
        .until = info->end_time,
        .user = info->user_id,
        .keeps_other_users_out = info->shared == JOB_SHARED_USER,
        .standing = preemption_standing(inventory, partition, info->qos),
    };
    struct words hosts = {0};
    struct errmsg ignored;

    if (info->preemptable_time > timetable->now)
        use.standing = PREEMPTION_EXEMPT;
    if (info->job_state & JOB_COMPLETING)
        use.until = timetable->now + CLEAN_UP_SECONDS;
    if (hostlist_expand(work, info->nodes, &hosts, &ignored) < 0)
        return 0;
    for (size_t i = 0; i < hosts.count; i++) {
        const struct node *node = inventory_node(inventory, hosts.item[i]);

        if (!node)
            continue;
        use.taken = taken_on(info, partition, &inventory->classes[node->class_index].facts, i);
        if (timetable_add_use(timetable, (uint32_t)(node - inventory->nodes), use) < 0)
            return -1;
    }
    return 0;
}

static bool holds_nodes(const slurm_job_info_t *info)
{
    uint32_t state = info->job_state & JOB_STATE_BASE;

    if (!info->nodes || !*info->nodes)
        return false;
    return state == JOB_RUNNING || state == JOB_SUSPENDED || (info->job_state & JOB_COMPLETING);
}

static int add_plan(struct timetable *timetable, struct pool *work, const struct waiting *job,
                    const slurm_job_info_t *info, size_t rank)
{
    const struct inventory *inventory = timetable->inventory;
    struct promise promise = {
        .from = info->start_time - info->start_time % PLAN_STEP_SECONDS,
        .until = info->start_time + occupancy_duration(info, job->partition),
        .rank = rank,
        .standing = preemption_standing(inventory, job->partition, info->qos),
    };
    struct words hosts = {0};
    struct errmsg ignored;

    if (!info->sched_nodes || !info->start_time || job->priority == 0)
        return 0;
    if (hostlist_expand(work, info->sched_nodes, &hosts, &ignored) < 0)
        return 0;
    for (size_t i = 0; i < hosts.count; i++) {
        const struct node *node = inventory_node(inventory, hosts.item[i]);

        if (node &&
            timetable_add_promise(timetable, (uint32_t)(node - inventory->nodes), promise) < 0)
            return -1;
    }
    return 0;
}

static int add_reservation(struct timetable *timetable, const struct partition *reservation)
{
    const struct inventory *inventory = timetable->inventory;
    struct promise promise = {.from = reservation->terms.start,
                              .until = reservation->terms.end,
                              .reservation = reservation->name};

    for (size_t c = 0; c < inventory->class_count; c++) {
        const struct node_class *class = &inventory->classes[c];

        if (!class_is_in(inventory, class, reservation))
            continue;
        for (uint32_t i = 0; i < class->size; i++)
            if (timetable_add_promise(timetable, class->members[i], promise) < 0)
                return -1;
    }
    return 0;
}

static int add_all(struct round *round, const struct waiting *waiting, size_t count,
                   struct timetable *timetable, struct pool *work)
{
    const struct inventory *inventory = round->inventory;
    const struct partition *reservations = inventory->partitions + inventory->partition_count;

    for (size_t i = 0; i < round->jobs.count; i++) {
        const slurm_job_info_t *info = round->jobs.sorted[i];

        if (holds_nodes(info) && add_running(timetable, work, info) < 0)
            return -1;
    }
    for (size_t rank = 0; rank < count; rank++)
        for (size_t i = 0; i < waiting[rank].count; i++)
            if (add_plan(timetable, work, &waiting[rank], waiting[rank].components[i], rank) < 0)
                return -1;
    for (size_t r = 0; r < inventory->reservation_count; r++)
        if (reservations[r].terms.takes_whole_nodes &&
            add_reservation(timetable, &reservations[r]) < 0)
            return -1;
    return 0;
}

int occupancy_load(struct round *round, const struct waiting *waiting, size_t count,
                   struct timetable *timetable)
{
    struct pool work = {0};
    int result = timetable_create(timetable, &round->pool, round->inventory, count, round->now);

    if (result == 0)
        result = add_all(round, waiting, count, timetable, &work);
    pool_release(&work);
    return result;
}
