#include "lib/jobs/job_needs.h"

#include "lib/request/units.h"

#include <inttypes.h>
#include <stdio.h>

static bool put_need(const struct job_view *view, struct job_needs *needs, enum resource_id id,
                     const char *text, uint64_t amount)
{
    text = pool_strdup(&view->viewer->scratch, text);
    needs->resources.item[id] = (struct resource){.text = text, .amount = amount};
    return text;
}

static bool put_count(const struct job_view *view, struct job_needs *needs, enum resource_id id,
                      uint64_t count)
{
    char text[UNITS_TEXT_SIZE];

    snprintf(text, sizeof text, "%" PRIu64, count);
    return !count || put_need(view, needs, id, text, count);
}

/* A native job has a nodespec only if each component has the same CPUs on all its nodes. */
static bool add_native_needs(const struct job_view *view, struct job_needs *needs)
{
    size_t count = view->info->het_job_id ? view->job.record_count : 1;
    struct builder parts = {0};
    char size[UNITS_TEXT_SIZE], *nodespec;
    uint64_t memory = 0;
    bool even = true;

    for (size_t i = 0; i < count; i++) {
        const slurm_job_info_t *info = i ? view->job.records[i] : view->info;
        uint32_t hosts = info->num_nodes ? info->num_nodes : 1;

        needs->nodes += hosts;
        needs->slots += info->num_cpus;
        if (info->pn_min_memory != NO_VAL64)
            memory += (info->pn_min_memory & ~MEM_PER_CPU) * MEGABYTE *
                      (info->pn_min_memory & MEM_PER_CPU ? info->num_cpus : hosts);
        even &= info->num_cpus % hosts == 0 &&
                (info->num_cpus == hosts || hosts == 1 || info->ntasks_per_node);
        builder_printf(&parts, "%s%" PRIu32 ":ppn=%" PRIu32, i ? "+" : "", hosts,
                       info->num_cpus / hosts);
    }
    nodespec = builder_finish(&parts, &view->viewer->scratch);
    if (!nodespec || (memory && !put_need(view, needs, RES_MEM, size_format(memory, size), memory)))
        return false;
    return even ? put_need(view, needs, RES_NODES, nodespec, needs->nodes)
                : put_count(view, needs, RES_PROCS, needs->slots);
}

static void add_recorded_needs(const struct job_view *view, struct job_needs *needs)
{
    struct errmsg ignored;
    struct shape shape;

    needs->resources = job_record(view)->resources;
    if (!resources_have_shape(&needs->resources))
        return;
    if (shape_from_resources(&view->viewer->scratch, &needs->resources, &shape, &ignored) == 0) {
        needs->nodes = shape_node_count(&shape);
        needs->slots = shape.slots;
    }
}

int job_needs(const struct job_view *view, struct job_needs *needs, struct errmsg *err)
{
    uint64_t walltime = job_walltime(view);
    char text[UNITS_TEXT_SIZE];

    *needs = (struct job_needs){0};
    if (job_record(view))
        add_recorded_needs(view, needs);
    else if (!add_native_needs(view, needs))
        return errmsg_nomem(err);
    needs->resources.item[RES_WALLTIME] = (struct resource){0};
    if (walltime && !put_need(view, needs, RES_WALLTIME, duration_format(walltime, text), walltime))
        return errmsg_nomem(err);
    return put_count(view, needs, RES_NODECT, needs->nodes) ? 0 : errmsg_nomem(err);
}
