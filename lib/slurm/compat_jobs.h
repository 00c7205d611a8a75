/* compat_jobs.h: what differs between Slurm releases in reading jobs and nodes. */
#ifndef NODESPEC_COMPAT_JOBS_H
#define NODESPEC_COMPAT_JOBS_H

#include "lib/slurm/compat.h"

/* Every release exports these, and declares them only in its private headers. */
int slurm_bit_test(bitstr_t *bits, bitoff_t bit);
bitoff_t slurm_bit_size(bitstr_t *bits);
int32_t slurm_bit_set_count(bitstr_t *bits);
char *slurm_bit_fmt_full(bitstr_t *bits); /* release with slurm_xfree() */

#if SLURM_SINCE(24, 5)
#define slurm_job_reason_string slurm_job_state_reason_string
#endif
const char *slurm_job_reason_string(enum job_state_reason reason);

/* Says by its number which job a change is for. */
static inline void compat_address_job(job_desc_msg_t *change, uint32_t number)
{
#if SLURM_SINCE(25, 11)
    change->step_id.job_id = number;
#else
    change->job_id = number;
#endif
}

static inline int compat_complete_job(uint32_t number, uint32_t status)
{
#if SLURM_SINCE(25, 11)
    slurm_step_id_t id = {.job_id = number, .step_id = NO_VAL, .step_het_comp = NO_VAL};

    return slurm_complete_job(&id, status);
#else
    return slurm_complete_job(number, status);
#endif
}

/* How job_resources_t starts, in every release from 22.05 to 26.05. Since 24.11 no public call
 * gives a job's CPUs on each node. */
struct job_resources_start {
    bitstr_t *core_bitmap, *core_bitmap_used;
    uint32_t run_count;
    uint16_t *run_cpus;
    uint32_t *run_nodes;
};

/* The CPUs that a job has on its node at a position; their mean where Slurm does not tell. */
static inline uint32_t compat_job_cpus_on(const slurm_job_info_t *job, size_t position)
{
    const struct job_resources_start *given = (const void *)job->job_resrcs;

    for (uint32_t run = 0; given && run < given->run_count; run++) {
        if (position < given->run_nodes[run])
            return given->run_cpus[run];
        position -= given->run_nodes[run];
    }
    return job->num_nodes ? job->num_cpus / job->num_nodes : 0;
}

/* Writes the numbers of the job's cores on one of its nodes, such as 0-1,4, if Slurm tells. */
static inline void compat_job_cores(const slurm_job_info_t *job, int node, char *text, size_t size)
{
    *text = '\0';
#if SLURM_SINCE(24, 11)
    (void)job, (void)node, (void)size;
#else
    if (((const struct job_resources_start *)job->job_resrcs)->core_bitmap)
        slurm_job_cpus_allocated_str_on_node_id(text, size, job->job_resrcs, node);
#endif
}

/* In megabytes. */
static inline uint64_t compat_node_busy_memory(const node_info_t *node)
{
#if SLURM_SINCE(25, 5)
    return node->alloc_memory;
#else
    uint64_t memory = 0;

    slurm_get_select_nodeinfo(node->select_nodeinfo, SELECT_NODEDATA_MEM_ALLOC,
                              NODE_STATE_ALLOCATED, &memory);
    return memory;
#endif
}

static inline uint16_t compat_node_busy_cpus(const node_info_t *node)
{
#if SLURM_SINCE(25, 5)
    return node->alloc_cpus;
#else
    uint16_t cpus = 0;

    slurm_get_select_nodeinfo(node->select_nodeinfo, SELECT_NODEDATA_SUBCNT, NODE_STATE_ALLOCATED,
                              &cpus);
    return cpus;
#endif
}

#endif
