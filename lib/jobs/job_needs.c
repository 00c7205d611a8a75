#include "lib/jobs/job_needs.h"

#include "lib/request/units.h"

#include <inttypes.h>
#include <stdio.h>

/* These return false if memory runs out. */
static bool put_need(const struct job *job, struct job_needs *needs, enum resource_id id,
                     const char *text, uint64_t amount)
{
    text = pool_strdup(job->pool, text);
    needs->resources.item[id] = (struct resource){.text = text, .amount = amount};
    return text != NULL;
}

static bool put_count(const struct job *job, struct job_needs *needs, enum resource_id id,
                      uint64_t count)
{
    char text[UNITS_TEXT_SIZE];

    if (!count)
        return true;
    snprintf(text, sizeof text, "%" PRIu64, count);
    return put_need(job, needs, id, text, count);
}

/* A native job has a nodespec only if each component has the same CPUs on all its nodes. */
static bool add_native_needs(const struct job *job, struct job_needs *needs)
{
    struct builder parts = {0};
    char size[UNITS_TEXT_SIZE], *nodespec;
    uint64_t memory = 0;
    bool has_nodespec = true;

    for (size_t i = 0; i < job->component_count; i++) {
        const struct job_component *component = &job->components[i];

        needs->nodes += component->node_count;
        needs->slots += component->cpus;
        memory += component->memory;
        if (!component->same_cpus_on_each_node)
            has_nodespec = false;
        builder_printf(&parts, "%s%" PRIu32 ":ppn=%" PRIu32, i ? "+" : "", component->node_count,
                       component->cpus / component->node_count);
    }
    nodespec = builder_finish(&parts, job->pool);
    if (!nodespec)
        return false;
    if (memory && !put_need(job, needs, RES_MEM, size_format(memory, size), memory))
        return false;
    if (has_nodespec)
        return put_need(job, needs, RES_NODES, nodespec, needs->nodes);
    return put_count(job, needs, RES_PROCS, needs->slots);
}

static void add_recorded_needs(const struct job *job, struct job_needs *needs)
{
    struct errmsg ignored;
    struct shape shape;

    needs->resources = job_record(job)->resources;
    if (!resources_have_shape(&needs->resources))
        return;
    if (shape_from_resources(job->pool, &needs->resources, &shape, &ignored) == 0) {
        needs->nodes = shape_node_count(&shape);
        needs->slots = shape.slots;
    }
}

int job_needs(const struct job *job, struct job_needs *needs, struct errmsg *err)
{
    uint64_t walltime = job_walltime(job);
    char text[UNITS_TEXT_SIZE];

    *needs = (struct job_needs){0};
    if (job_record(job))
        add_recorded_needs(job, needs);
    else if (!add_native_needs(job, needs))
        return errmsg_nomem(err);
    needs->resources.item[RES_WALLTIME] = (struct resource){0};
    if (walltime && !put_need(job, needs, RES_WALLTIME, duration_format(walltime, text), walltime))
        return errmsg_nomem(err);
    return put_count(job, needs, RES_NODECT, needs->nodes) ? 0 : errmsg_nomem(err);
}
