#include "lib/jobs/job_census.h"

#include "lib/jobs/job_controller.h"
#include "lib/jobs/job_needs.h"
#include "lib/jobs/job_offline.h"
#include "lib/request/units.h"
#include "lib/slurm/cluster.h"

#include <stdlib.h>
#include <string.h>

struct survey {
    const struct inventory *inventory;
    const struct partition *partition;
    const struct partition *reservation; /* the job's; NULL if it names none */
    const struct node_table *nodes;
    const bool *excluded; /* for each of the inventory's nodes: by the job's owner; or NULL */
    const struct words *choice;
    bool whole_nodes;
};

/* Slurm writes a GPU that has no type as gpu:(null):2 here, and nowhere else. */
static uint32_t busy_gpus(const node_info_t *node)
{
    static const char untyped[] = "gpu:(null):";
    const char *found = node->gres_used ? strstr(node->gres_used, untyped) : NULL;

    if (found)
        return (uint32_t)strtoul(found + strlen(untyped), NULL, 10);
    return cluster_gpu_count(node->gres_used);
}

static bool has_room(const struct survey *survey, const struct node_class *class,
                     const node_info_t *node, const struct part *part)
{
    uint32_t busy_cpus = compat_node_busy_cpus(node);
    uint64_t memory = compat_node_busy_memory(node) + part->memory / MEGABYTE;

    if (survey->whole_nodes)
        return busy_cpus == 0;
    if (survey->partition->counts_memory && memory > class->facts.memory_mb)
        return false;
    if (part->gpus && busy_gpus(node) + part->gpus > class->facts.gpus)
        return false;
    return busy_cpus + part->cpus <= class->facts.cpus;
}

static void count_node(const struct survey *survey, const struct node *known,
                       struct part_census *census)
{
    const struct node_class *class = &survey->inventory->classes[known->class_index];
    const node_info_t *node = node_find(survey->nodes, known->name);
    bool in_own_reservation =
        survey->reservation && class_is_in(survey->inventory, class, survey->reservation);

    if (!node || (survey->excluded && survey->excluded[known - survey->inventory->nodes]))
        return;
    if (!choice_suits_class(survey->inventory, class, survey->choice))
        return;
    if (reservation_confines(survey->reservation) && !in_own_reservation)
        return;
    if (class->facts.down)
        census->down++;
    else if (class->facts.reserved && !in_own_reservation)
        census->reserved++;
    else if (has_room(survey, class, node, &census->part))
        census->free++;
    else
        census->busy++;
}

static void count_part(const struct survey *survey, struct part_census *census)
{
    const struct inventory *inventory = survey->inventory;
    const struct node *host = part_named_host(inventory, &census->part);

    if (host) {
        count_node(survey, host, census);
        return;
    }
    for (size_t i = 0; i < inventory->class_count; i++) {
        const struct node_class *class = &inventory->classes[i];

        if (!part_suits_class(inventory, survey->partition, class, &census->part))
            continue;
        for (uint32_t member = 0; member < class->size; member++)
            count_node(survey, &inventory->nodes[class->members[member]], census);
    }
}

static int read_shape(const struct job *job, const char *properties, struct shape *shape,
                      struct words *choice, struct errmsg *err)
{
    const char *features = job_slurm_info(job)->features;
    struct job_needs needs;
    struct errmsg ignored;

    if (job_needs(job, &needs, err) < 0)
        return -1;
    /* A native job's features count where a nodespec could say them. */
    if (!job->head && job->component_count == 1 && features)
        resources_set(&needs.resources, job->pool, RES_FEATURE, features, (struct origin){0},
                      &ignored);
    if (shape_from_resources(job->pool, &needs.resources, shape, err) < 0)
        return -1;
    if (feature_choice(job->pool, &needs.resources, choice, err) < 0)
        return -1;
    return shape_require(job->pool, shape, job->head ? properties : NULL, err);
}

int job_census(const struct job *job, const struct inventory *inventory, const char *properties,
               const struct node_table *nodes, struct job_census *census, struct errmsg *err)
{
    const slurm_job_info_t *info = job_slurm_info(job);
    struct survey survey = {.inventory = inventory,
                            .partition = inventory_partition(inventory, job->partition),
                            .reservation = inventory_reservation(inventory, info->resv_name),
                            .nodes = nodes,
                            .choice = &census->choice,
                            .whole_nodes = info->shared == JOB_SHARED_NONE};
    struct shape shape;

    if (!survey.partition)
        return errmsg_set(err, STATUS_UNKNOWN_QUEUE,
                          "it is in no single partition that you can see");
    if (read_shape(job, properties, &shape, &census->choice, err) < 0)
        return -1;
    if (job_excluded_nodes(job, inventory, &survey.excluded, err) < 0)
        return -1;
    census->count = shape.count;
    census->parts = pool_array(job->pool, shape.count, sizeof *census->parts);
    if (!census->parts)
        return errmsg_nomem(err);
    for (size_t i = 0; i < shape.count; i++) {
        census->parts[i].part = shape.parts[i];
        census->parts[i].may_share = shape.placement == PLACE_FREE;
        count_part(&survey, &census->parts[i]);
    }
    return 0;
}
