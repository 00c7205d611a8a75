#include "lib/jobs/occupants.h"

#include <stdlib.h>
#include <string.h>

/* More busy nodes than this are seldom the work of a few jobs, and the steps are then a long list.
 */
enum { MAX_BUSY_NODES = 64 };

static size_t count_busy(const node_info_t *const *nodes, size_t count)
{
    size_t busy = 0;

    for (size_t i = 0; i < count; i++) {
        if (compat_node_busy_cpus(nodes[i]))
            busy++;
    }
    return busy;
}

/* A rate limit counts requests, whatever their size. With step managers, libslurm asks a node for
 * the steps of each job. */
static bool small_requests_are_cheap(void)
{
    const char *parameters = slurm_conf.slurmctld_params ? slurm_conf.slurmctld_params : "";

    return !strcasestr(parameters, "rl_enable") && !strcasestr(parameters, "enable_stepmgr");
}

/* Slurm counts a CPU once, however many jobs share it. */
static bool jobs_may_share_cpus(void)
{
    partition_info_msg_t *partitions;
    bool may_share = false;

    if (slurm_conf.preempt_mode & PREEMPT_MODE_GANG)
        return true;
    if (slurm_load_partitions(0, &partitions, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return true;
    for (uint32_t i = 0; i < partitions->record_count; i++) {
        /* 0 is OverSubscribe=EXCLUSIVE, and 1 is NO. */
        if (partitions->partition_array[i].max_share > 1)
            may_share = true;
    }
    slurm_free_partition_info_msg(partitions);
    return may_share;
}

/* The step has its nodes as pairs of a first and a last position, and then -1. */
static bool is_on_wanted_node(const job_step_info_t *step, const bool *is_wanted, size_t node_count)
{
    for (const int32_t *range = step->node_inx; range && range[0] >= 0; range += 2) {
        for (int32_t node = range[0]; node <= range[1] && (size_t)node < node_count; node++) {
            if (is_wanted[node])
                return true;
        }
    }
    return false;
}

/* Returns false if there is no room. */
static bool add_number(struct occupants *found, uint32_t number)
{
    for (size_t i = 0; i < found->count; i++) {
        if (found->numbers[i] == number)
            return true;
    }
    if (found->count == MAX_OCCUPANTS)
        return false;
    found->numbers[found->count++] = number;
    return true;
}

static bool find_by_steps(const bool *is_wanted, size_t node_count, struct occupants *found)
{
    job_step_info_response_msg_t *steps = job_steps_load();
    bool all_fit = true;

    if (!steps)
        return false;
    for (uint32_t i = 0; all_fit && i < steps->job_step_count; i++) {
        const job_step_info_t *step = &steps->job_steps[i];
        uint32_t number = step->array_job_id ? step->array_job_id : step->step_id.job_id;

        if (is_on_wanted_node(step, is_wanted, node_count))
            all_fit = add_number(found, number);
    }
    slurm_free_job_step_info_response_msg(steps);
    return all_fit;
}

static int compare_numbers(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;

    if (left == right)
        return 0;
    return left < right ? -1 : 1;
}

bool occupants_find(const node_info_msg_t *all, const node_info_t *const *wanted, size_t count,
                    struct occupants *found)
{
    bool *is_wanted;
    bool are_few;

    *found = (struct occupants){0};
    if (!small_requests_are_cheap() || count_busy(wanted, count) > MAX_BUSY_NODES)
        return false;
    is_wanted = calloc(all->record_count, sizeof *is_wanted);
    if (!is_wanted)
        return false;
    for (size_t i = 0; i < count; i++)
        is_wanted[wanted[i] - all->node_array] = true;
    are_few = find_by_steps(is_wanted, all->record_count, found);
    free(is_wanted);
    qsort(found->numbers, found->count, sizeof *found->numbers, compare_numbers);
    return are_few && !jobs_may_share_cpus();
}
