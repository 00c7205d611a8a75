/* limits.c: a queue's defaults, minima and maxima, as declared in queue.h. */
#include "lib/policy/queue.h"

#include "lib/request/units.h"

#include <inttypes.h>
#include <stdio.h>

const struct resource *queue_limit(const struct queue *queue, const struct queue *server,
                                   enum resource_id id, bool maximum)
{
    const struct resources *own = maximum ? &queue->max : &queue->min;
    const struct resources *servers = maximum ? &server->max : &server->min;

    return own->item[id].text ? &own->item[id] : &servers->item[id];
}

/* The limit that an amount lies past, or NULL. */
static const struct resource *broken_limit(const struct queue *queue, const struct queue *server,
                                           enum resource_id id, uint64_t amount)
{
    const struct resource *min = queue_limit(queue, server, id, false);
    const struct resource *max = queue_limit(queue, server, id, true);

    if (min->text && amount < min->amount)
        return min;
    if (max->text && amount > max->amount)
        return max;
    return NULL;
}

bool resource_is_default(const struct resource *resource)
{
    return resource->origin.kind == ORIGIN_QUEUE_DEFAULT ||
           resource->origin.kind == ORIGIN_SERVER_DEFAULT;
}

int queue_check_default_shape(const struct queue *queue, struct errmsg *err)
{
    struct resources shapes = {0};
    struct pool scratch = {0};
    struct shape shape;
    int result;

    for (enum resource_id id = 0; id < RES_COUNT; id++)
        if (resource_is(id, RESOURCE_SHAPE))
            shapes.item[id] = queue->defaults.item[id];
    result = shape_from_resources(&scratch, &shapes, &shape, err);
    pool_release(&scratch);
    return result;
}

static void fill_from(const struct queue *source, struct resources *resources)
{
    struct resources defaults = source->defaults;

    /* mem and pmem are two ways to ask for one thing, so either replaces both. */
    if (resources_have_memory(resources))
        defaults.item[RES_MEM] = defaults.item[RES_PMEM] = (struct resource){0};
    /* To Torque, this is no limit. */
    if (!defaults.item[RES_WALLTIME].amount)
        defaults.item[RES_WALLTIME] = (struct resource){0};
    resources_fill(resources, &defaults);
}

void queue_fill_defaults(const struct queue *queue, const struct queue *server,
                         struct resources *resources)
{
    struct resources given = *resources;

    fill_from(queue, resources);
    fill_from(server, resources);
    /* A default tpn is meant for procs=, and would get any other job refused. */
    if (!resources->item[RES_PROCS].text)
        resources->item[RES_TPN] = given.item[RES_TPN];
    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        const struct resource *limit;

        if (given.item[id].text || !resources->item[id].text || resource_is(id, RESOURCE_SHAPE))
            continue;
        limit = broken_limit(queue, server, id, resources->item[id].amount);
        if (limit)
            resources->item[id] = *limit;
    }
}

/* The totals that limits are held against, where the job's own value is not that total. */
struct totals {
    struct resources resources;
    char text[RES_COUNT][UNITS_TEXT_SIZE];
};

static void set_total(struct totals *totals, enum resource_id id, uint64_t amount)
{
    if (id == RES_MEM)
        size_format(amount, totals->text[id]);
    else
        snprintf(totals->text[id], UNITS_TEXT_SIZE, "%" PRIu64, amount);
    totals->resources.item[id] =
        (struct resource){.text = amount ? totals->text[id] : NULL, .amount = amount};
}

/* A total too large to hold is past every maximum, so it stays at the largest number. */
static uint64_t add_product(uint64_t sum, uint64_t count, uint64_t each)
{
    if (count > 0 && each > (UINT64_MAX - sum) / count)
        return UINT64_MAX;
    return sum + count * each;
}

static void add_totals(struct totals *totals, const struct shape *shape)
{
    uint64_t gpus = 0, memory = 0;
    bool parts_name_memory = false;

    for (size_t i = 0; i < shape->count; i++) {
        gpus = add_product(gpus, shape->parts[i].count, shape->parts[i].gpus);
        memory = add_product(memory, shape->parts[i].count, shape->parts[i].memory);
        if (shape->parts[i].names_memory)
            parts_name_memory = true;
    }
    set_total(totals, RES_NODES, shape_node_count(shape));
    set_total(totals, RES_NODECT, shape_node_count(shape));
    set_total(totals, RES_PROCCT, shape->slots);
    set_total(totals, RES_GPUS, gpus);
    /* A queue's default mem= must not hide what the parts ask for. */
    if (parts_name_memory && memory > totals->resources.item[RES_MEM].amount)
        set_total(totals, RES_MEM, memory);
    if (shape->source != RES_SELECT)
        return;
    /* PBS Pro holds its limits against the sums of the parts. */
    set_total(totals, RES_NCPUS, shape->slots);
    if (!totals->resources.item[RES_MEM].text)
        set_total(totals, RES_MEM, memory);
}

static bool has_limits(const struct queue *queue)
{
    for (enum resource_id id = 0; id < RES_COUNT; id++)
        if (queue->min.item[id].text || queue->max.item[id].text)
            return true;
    return false;
}

static int check_limit(const struct queue *queue, const struct queue *server, enum resource_id id,
                       const struct resource *asked, struct errmsg *err)
{
    static const char *const meaning[RES_COUNT] = {
        [RES_NODECT] = " (nodes in all)", [RES_PROCCT] = " (slots in all)"};
    const struct resource *limit = broken_limit(queue, server, id, asked->amount);
    bool too_much = limit == queue_limit(queue, server, id, true);

    if (!limit)
        return 0;
    return errmsg_set(err, STATUS_EXCEEDS,
                      "%s%s: %.80s requested, but the %s of queue %s is %.80s; ask for %s, or "
                      "choose another queue with -q",
                      resource_name(id), meaning[id] ? meaning[id] : "", asked->text,
                      too_much ? "maximum" : "minimum", queue->name, limit->text,
                      too_much ? "less" : "more");
}

int queue_check_limits(const struct queue *queue, const struct queue *server,
                       const struct resources *resources, struct errmsg *err)
{
    struct pool scratch = {0};
    struct totals totals;
    struct shape shape;
    int result;

    if (!has_limits(queue) && !has_limits(server))
        return 0;
    totals.resources = *resources;
    result = shape_from_resources(&scratch, resources, &shape, err);
    if (result == 0)
        add_totals(&totals, &shape);
    pool_release(&scratch);
    for (enum resource_id id = 0; result == 0 && id < RES_COUNT; id++)
        if (totals.resources.item[id].text)
            result = check_limit(queue, server, id, &totals.resources.item[id], err);
    return result;
}
