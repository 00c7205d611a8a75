#include "lib/plan/planner.h"

#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_STEPS = 20000000,     /* some tens of milliseconds */
    MAX_HOST_LISTS = 4 << 20, /* bytes, which the controller keeps while the job waits */
};

static int apply_rules(struct planner *planner, const struct plan_rules *rules)
{
    struct shape *shape = &planner->shape;
    bool loose_procs = shape->source == RES_PROCS && shape->placement == PLACE_FREE;

    if (shape_require(planner->pool, shape, rules->properties, planner->err) < 0)
        return errmsg_prefix(planner->err, "the queue's properties");
    if (loose_procs && rules->procs_whole_nodes)
        shape->sharing = SHARE_NONE;
    if (shape->source == RES_NODES && rules->pack_nodes &&
        !planner->request->resources.item[RES_PLACE].text)
        shape->placement = PLACE_FREE;
    if (loose_procs && rules->procs_per_node && !planner->request->resources.item[RES_HOST].text)
        return shape_spread(planner->pool, shape, rules->procs_per_node, planner->err);
    return 0;
}

/* Slurm judges a reservation that the inventory lacks, which may be new. */
static int find_reservation(struct planner *planner, struct plan *plan)
{
    const char *name = planner->request->resources.item[RES_ADVRES].text;

    planner->reservation = inventory_reservation(planner->inventory, name);
    planner->place = planner->reservation ? pool_printf(planner->pool, "%s and reservation %s",
                                                        planner->partition->name, name)
                                          : planner->partition->name;
    plan->tight = name && !planner->reservation;
    return planner->place ? 0 : errmsg_nomem(planner->err);
}

static int check_walltime(const struct planner *planner)
{
    const struct resource *walltime = &planner->request->resources.item[RES_WALLTIME];
    char text[UNITS_TEXT_SIZE];

    if (planner->partition->max_seconds && walltime->amount > planner->partition->max_seconds)
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "walltime: %s is over the %s that partition %s allows; ask for less, or "
                          "name another queue with -q",
                          walltime->text, duration_format(planner->partition->max_seconds, text),
                          planner->partition->name);
    return 0;
}

static int too_few_nodes(const struct planner *planner, uint32_t nodes)
{
    return errmsg_set(planner->err, STATUS_EXCEEDS,
                      "%s: partition %s runs nothing on fewer than %u nodes of one kind, and this "
                      "asks for %u; ask for more, or name another queue with -q",
                      planner->subject, planner->partition->name, planner->partition->min_nodes,
                      nodes);
}

static int start_component(const struct planner *planner, const struct need *need,
                           struct component *component)
{
    const struct part *part = &need->part;

    *component = (struct component){
        .extent = {.units = part->count,
                   .cpus = part->cpus,
                   .ranks = part->ranks,
                   .gpus = part->gpus,
                   .threads = part->threads},
        .memory = need->memory,
        .features = need->host ? "" : need_constraint(planner, need),
    };
    return component->features ? 0 : errmsg_nomem(planner->err);
}

struct capacity {
    uint32_t pieces, nodes;
};

static int roomiest_first(const void *a, const void *b)
{
    return (int)((const struct capacity *)b)->pieces - (int)((const struct capacity *)a)->pieces;
}

/* Like pieces that may share nodes are Slurm's tasks. Returns 0 if no node holds two of them. */
static int plan_floating(struct planner *planner, struct plan *plan)
{
    const struct inventory *inventory = planner->inventory;
    struct capacity *room = pool_array(planner->pool, inventory->class_count + 1, sizeof *room);
    uint64_t total = 0, nodes_left = planner->partition->max_nodes ? planner->partition->max_nodes
                                                                   : UINT32_MAX;
    struct need need = planner->needs[0];

    plan->components = pool_array(planner->pool, 1, sizeof *plan->components);
    if (!room || !plan->components)
        return errmsg_nomem(planner->err);
    if (fit_memory_rule(planner, &need, true) < 0)
        return -1;
    for (size_t c = 0; c < inventory->class_count; c++)
        room[c] =
            (struct capacity){fit_pieces(planner, &need, &inventory->classes[c], need.part.count),
                              inventory->classes[c].size};
    qsort(room, inventory->class_count, sizeof *room, roomiest_first);
    if (room[0].pieces <= 1)
        return 0;
    for (size_t c = 0; c < inventory->class_count; c++) {
        total += MIN(room[c].nodes, nodes_left) * room[c].pieces;
        nodes_left -= MIN(room[c].nodes, nodes_left);
    }
    if (total < need.part.count)
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "%s: %.200s asks for %u, but the nodes that match in partition %s%s have "
                          "the CPUs and memory for %" PRIu64 "; ask for fewer",
                          planner->subject, need.part.text, need.part.count, planner->place,
                          planner->partition->max_nodes ? ", up to its MaxNodes," : "", total);
    if (need.part.count < planner->partition->min_nodes)
        return too_few_nodes(planner, need.part.count);
    if (start_component(planner, &need, plan->components) < 0)
        return -1;
    plan->components->extent.floating = true;
    plan->shares_cores = fit_shares_cores(planner, &need);
    plan->count = 1;
    return 1;
}

/* Partition limits hold for each component in Slurm, and for the whole job here. */
static int try_density(struct planner *planner, uint32_t density, bool gather)
{
    uint64_t nodes = 0;
    int result = groups_create(planner, density, gather);

    if (result < 0 && !gather && planner->group_count == PLAN_MAX_COMPONENTS)
        result = groups_create(planner, density, true);
    if (result < 0 || matching_prove(planner) < 0)
        return -1;
    for (size_t g = 0; g < planner->group_count; g++)
        nodes += planner->groups[g].need.part.count;
    if (planner->partition->max_nodes && nodes > planner->partition->max_nodes)
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "%s: %" PRIu64 " nodes are over the %u that partition %s allows; ask for "
                          "fewer, or name another queue with -q",
                          planner->subject, nodes, planner->partition->max_nodes,
                          planner->partition->name);
    return 0;
}

/* Components never share a node, and only a lone one can leave the packing to Slurm. So where
 * several may pack, we fix how many pieces go on a node: the first number that works. */
static int find_groups(struct planner *planner, bool densest_first, bool gather)
{
    static const uint32_t densities[] = {
        1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, SHAPE_MAX_SLOTS};
    size_t tries = planner->shape.placement == PLACE_FREE ? ARRAY_SIZE(densities) : 1;

    for (size_t i = 0; i < tries; i++) {
        if (try_density(planner, densities[densest_first ? tries - 1 - i : i], gather) == 0)
            return 0;
        planner->steps_left -= (long)(planner->need_count * PLAN_MAX_COMPONENTS);
        if (planner->err->status != STATUS_EXCEEDS || planner->steps_left <= 0)
            break;
    }
    return -1;
}

static int plan_single(struct planner *planner, struct plan *plan)
{
    plan->count = 1;
    plan->components = pool_array(planner->pool, 1, sizeof *plan->components);
    if (!plan->components)
        return errmsg_nomem(planner->err);
    if (start_component(planner, &planner->groups[0].need, plan->components) < 0)
        return -1;
    return counted_create(planner, plan->components);
}

static int refuse_components(const struct planner *planner)
{
    const char *why = "its parts differ in ppn, can take the same nodes, or start with a host that "
                      "Slurm would not put first";

    if (planner->request->array_size)
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "%s: an array must be one Slurm job, which this cannot be: %s; submit "
                          "each index as a job of its own",
                          planner->subject, why);
    if (planner->request->one_job)
        return errmsg_set(
            planner->err, STATUS_EXCEEDS,
            "%s: with --exclude, --gres or --test-only this must be one Slurm job, which it "
            "cannot be: %s; drop that option, or use qsub",
            planner->subject, why);
    return errmsg_set(planner->err, STATUS_EXCEEDS,
                      "%s: sbatch can submit only one Slurm job, which this cannot be: %s; submit "
                      "it with qsub or nodespec-sbatch",
                      planner->subject, why);
}

static int plan_components(struct planner *planner, struct plan *plan)
{
    size_t listed = 0;

    plan->count = planner->group_count;
    plan->components = pool_array(planner->pool, plan->count, sizeof *plan->components);
    if (!plan->components)
        return errmsg_nomem(planner->err);
    if (exclusions_decide(planner) < 0)
        return -1;
    for (size_t g = 0; g < plan->count; g++) {
        const struct group *group = &planner->groups[g];
        struct component *component = &plan->components[g];

        if (start_component(planner, &group->need, component) < 0)
            return -1;
        component->hosts = words_join(&group->hosts, planner->pool, ",");
        component->excluded = exclusions_list(planner, group);
        if (!component->hosts || !component->excluded)
            return errmsg_nomem(planner->err);
        listed += strlen(component->excluded);
        if (listed > MAX_HOST_LISTS)
            return errmsg_set(
                planner->err, STATUS_EXCEEDS,
                "%s: keeping its parts apart takes over %d MB of host lists; use fewer parts",
                planner->subject, MAX_HOST_LISTS >> 20);
    }
    return 0;
}

/* srun fails on finding memory for each node in one component's variables and for each CPU in
 * another's. */
static void agree_on_memory(const struct planner *planner, struct plan *plan)
{
    bool per_node = false;

    for (size_t g = 0; g < plan->count; g++)
        per_node |= plan->components[g].memory.mb && !plan->components[g].memory.per_cpu;
    for (size_t g = 0; per_node && g < plan->count; g++) {
        struct component *component = &plan->components[g];
        struct memory_rule rule =
            component->memory.mb ? component->memory : planner->partition->default_memory;

        if (rule.per_cpu)
            component->memory = (struct memory_rule){rule.mb * component->extent.cpus, false};
    }
}

static int plan_fixed(struct planner *planner, const struct plan_rules *rules, struct plan *plan)
{
    const struct request *request = planner->request;
    bool must_be_single =
        request->array_size || request->one_job || request->submitted_by == BY_SBATCH;
    bool try_single = must_be_single || rules->prefer_single ||
                      request->submitted_by == BY_WRAPPER || planner->partition->min_nodes > 1;
    int single = 0;

    if (find_groups(planner, rules->pack_nodes && !try_single, try_single) < 0)
        return -1;
    if (try_single && planner->group_count > 1 && (single = plan_single(planner, plan)) < 0)
        return -1;
    if (!single && must_be_single && planner->group_count > 1)
        return refuse_components(planner);
    if (!single && plan_components(planner, plan) < 0)
        return -1;
    for (size_t g = 0; g < plan->count; g++)
        if (plan->components[g].extent.units < planner->partition->min_nodes)
            return too_few_nodes(planner, plan->components[g].extent.units);
    if (planner->groups[0].need.host || planner->need_of_node ||
        planner->order_count != plan->count) {
        plan->order = planner->order;
        plan->order_count = planner->order_count;
    }
    for (size_t g = 0; g < planner->group_count; g++)
        plan->shares_cores |= fit_shares_cores(planner, &planner->groups[g].need);
    agree_on_memory(planner, plan);
    plan->tight |= planner->tight;
    return 0;
}

static void finish_component(struct component *component)
{
    const char **texts[] = {&component->features, &component->hosts, &component->excluded};

    component->geometry = extent_geometry(&component->extent);
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        if (*texts[i] && !**texts[i])
            *texts[i] = NULL;
}

int plan_create(struct pool *pool, const struct request *request, const struct plan_rules *rules,
                const struct inventory *inventory, const struct partition *partition,
                struct plan *plan, struct errmsg *err)
{
    struct planner planner = {.pool = pool,
                              .err = err,
                              .inventory = inventory,
                              .partition = partition,
                              .request = request,
                              .steps_left = MAX_STEPS};
    int floating = 0;

    *plan = (struct plan){0};
    if (shape_from_resources(pool, &request->resources, &planner.shape, err) < 0 ||
        apply_rules(&planner, rules) < 0)
        return -1;
    planner.subject = resource_name(planner.shape.source);
    planner.whole_nodes = partition->exclusive || planner.shape.sharing == SHARE_NONE;
    plan->sharing = planner.shape.sharing;
    if (find_reservation(&planner, plan) < 0 || check_walltime(&planner) < 0 ||
        needs_create(&planner) < 0) {
        plan->unknown_name = planner.unknown_name;
        return -1;
    }
    if (planner.shape.placement == PLACE_FREE && planner.need_count == 1 &&
        planner.needs[0].part.count > 1)
        floating = plan_floating(&planner, plan);
    if (floating < 0 || (!floating && plan_fixed(&planner, rules, plan) < 0))
        return -1;
    for (size_t g = 0; g < plan->count; g++)
        finish_component(&plan->components[g]);
    return 0;
}
