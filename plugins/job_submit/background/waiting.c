#include "plugins/job_submit/background/waiting.h"

#include "lib/plan/constraint.h"

#include <stdlib.h>
#include <sys/param.h>

bool waiting_has_unlike_parts(const slurm_job_info_t *first)
{
    if (first->het_job_id || constraint_has_counts(first->features))
        return record_in_comment(first->admin_comment);
    return record_keeps_counts(first->admin_comment);
}

static int higher_first(uint64_t left, uint64_t right)
{
    return (left < right) - (left > right);
}

static uint32_t tier_of(const struct waiting *job)
{
    return job->partition ? job->partition->tier : 0;
}

static int compare_turns(const void *left, const void *right)
{
    const struct waiting *a = left, *b = right;
    int order =
        higher_first(a->components[0]->resv_name != NULL, b->components[0]->resv_name != NULL);

    if (order == 0)
        order = higher_first(tier_of(a), tier_of(b));
    if (order == 0)
        order = higher_first(a->priority, b->priority);
    if (order == 0)
        order = higher_first((uint64_t)b->components[0]->submit_time,
                             (uint64_t)a->components[0]->submit_time);
    if (order == 0)
        order = higher_first(b->components[0]->job_id, a->components[0]->job_id);
    return order;
}

static bool describe(const struct round *round, slurm_job_info_t *const *components, size_t count,
                     struct waiting *job)
{
    *job = (struct waiting){.components = components, .count = count, .priority = UINT32_MAX};
    for (size_t i = 0; i < count; i++) {
        uint32_t state = components[i]->job_state;

        if ((state & JOB_STATE_BASE) != JOB_PENDING || (state & JOB_COMPLETING))
            return false;
        job->priority = MIN(job->priority, components[i]->priority);
    }
    job->partition = inventory_partition(round->inventory, components[0]->partition);
    job->has_unlike_parts = waiting_has_unlike_parts(components[0]);
    return true;
}

int waiting_list(struct round *round, struct waiting **list, size_t *count)
{
    size_t position = 0;
    struct slurm_job job;

    *count = 0;
    *list = pool_array(&round->pool, round->jobs.count + 1, sizeof **list);
    if (!*list)
        return -1;
    while (job_table_next(&round->jobs, &position, &job)) {
        /* Each record of an array takes its own turn. */
        size_t together = job.id.form == JOBID_ARRAY ? 1 : job.record_count;

        for (size_t i = 0; i < job.record_count; i += together)
            if (describe(round, &job.records[i], together, &(*list)[*count]))
                ++*count;
    }
    qsort(*list, *count, sizeof **list, compare_turns);
    return 0;
}
