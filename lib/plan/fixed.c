/* fixed.c: plans in which each node of a component gets the same. Several groups become as many
 * components, or one with counted features where components would not do. */
#include "lib/plan/planner.h"

#include "lib/util/text.h"

#include <string.h>
#include <sys/param.h>

enum { MAX_HOST_LISTS = 4 << 20 }; /* bytes, which the controller keeps while the job waits */

int component_start(const struct planner *planner, const struct need *need,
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

static int check_groups(struct planner *planner)
{
    if (matching_prove(planner) < 0)
        return -1;
    return limits_check_groups(planner);
}

static int try_density(struct planner *planner, uint32_t density, bool gather)
{
    int result = groups_create(planner, density, gather);

    /* Parts that alternate can be too many, until those that are alike are brought together. */
    if (result < 0 && !gather && planner->group_count == PLAN_MAX_COMPONENTS)
        result = groups_create(planner, density, true);
    if (result < 0)
        return -1;
    return check_groups(planner);
}

/* Whether a try that failed leaves hope for another. */
static bool may_try_again(struct planner *planner)
{
    planner->steps_left -= (long)(planner->need_count * PLAN_MAX_COMPONENTS);
    return planner->err->status == STATUS_EXCEEDS && planner->steps_left > 0;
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
        if (!may_try_again(planner))
            break;
    }
    return -1;
}

/* When a node fails, Slurm requeues a component of one node in spite of --no-kill. */
static bool defeats_fault_tolerance(const struct planner *planner)
{
    if (!planner->request->attributes.text[ATTR_FAULT_TOLERANT])
        return false;
    for (size_t g = 0; g < planner->group_count; g++)
        if (planner->groups[g].need.part.count == 1)
            return true;
    return false;
}

static bool must_be_one_job(const struct planner *planner)
{
    const struct request *request = planner->request;

    return request->array_size || request->one_job || request->submitted_by == BY_SBATCH ||
           planner->rules->lone_option;
}

/* Fails if the groups cannot be components. The message is for when they cannot be one job either.
 */
static int check_components(struct planner *planner)
{
    const char *why = "its parts differ in ppn, can take the same nodes, or start with a host that "
                      "Slurm would not put first";
    const struct request *request = planner->request;
    struct errmsg *err = planner->err, obstacle;

    if (planner->group_count == 1)
        return 0;
    if (planner->is_spread)
        why = "under the limit MaxTRESPerNode its slots do not divide evenly among nodes";
    else if (planner->need_count == 1)
        why = "Slurm does not count memory by CPU here, and the parts do not divide evenly among "
              "nodes";
    if (request->array_size)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%s: an array must be one Slurm job, which this cannot be: %s; submit "
                          "each index as a job of its own",
                          planner->subject, why);
    if (request->one_job || planner->rules->lone_option)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%s: with %s this must be one Slurm job, which it cannot be: %s; drop "
                          "that option, or use qsub",
                          planner->subject,
                          request->one_job ? "--exclude, --gres or --test-only"
                                           : planner->rules->lone_option,
                          why);
    if (request->submitted_by == BY_SBATCH)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%s: sbatch can submit only one Slurm job, which this cannot be: %s; "
                          "submit it with qsub or nodespec-sbatch",
                          planner->subject, why);
    if (defeats_fault_tolerance(planner))
        return errmsg_set(err, STATUS_EXCEEDS,
                          "-f: Slurm ends a job with a part of one node when any node fails, "
                          "unless it is one Slurm job, which this cannot be: %s; drop -f, or give "
                          "all parts the same ppn",
                          why);
    if (limits_check_components(planner) == 0)
        return 0;
    obstacle = *err;
    return errmsg_set(err, obstacle.status,
                      "%s: %.500s, and it cannot be one job: %s; give all parts the same ppn, or "
                      "ask an admin to limit license/" JOB_LICENCE " instead",
                      planner->subject, obstacle.text, why);
}

/* Returns 1 if counted features make the groups one component, 0 if they cannot, or -1. */
static int make_single(struct planner *planner)
{
    struct component *component = pool_array(planner->pool, 1, sizeof *component);
    int result;

    if (!component)
        return errmsg_nomem(planner->err);
    if (component_start(planner, &planner->groups[0].need, component) < 0)
        return -1;
    result = counted_create(planner, component);
    if (result == 1) {
        planner->components = component;
        planner->component_count = 1;
        planner->is_counted = true;
    }
    return result;
}

static int make_components(struct planner *planner)
{
    size_t listed = 0;

    if (check_components(planner) < 0)
        return -1;
    planner->component_count = planner->group_count;
    planner->components =
        pool_array(planner->pool, planner->group_count, sizeof *planner->components);
    if (!planner->components)
        return errmsg_nomem(planner->err);
    if (exclusions_decide(planner) < 0)
        return -1;
    for (size_t g = 0; g < planner->group_count; g++) {
        const struct group *group = &planner->groups[g];
        struct component *component = &planner->components[g];

        if (component_start(planner, &group->need, component) < 0)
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
static void agree_on_memory(struct planner *planner)
{
    bool per_node = false;

    for (size_t g = 0; g < planner->component_count; g++)
        if (planner->components[g].memory.mb && !planner->components[g].memory.per_cpu)
            per_node = true;
    for (size_t g = 0; per_node && g < planner->component_count; g++) {
        struct component *component = &planner->components[g];
        struct memory_rule rule =
            component->memory.mb ? component->memory : planner->partition->default_memory;

        if (rule.per_cpu)
            component->memory = (struct memory_rule){rule.mb * component->extent.cpus, false};
    }
}

static int finish(struct planner *planner)
{
    for (size_t g = 0; g < planner->component_count; g++)
        if (planner->components[g].extent.units < planner->min_nodes)
            return limits_too_few_nodes(planner, planner->components[g].extent.units);
    planner->keeps_order = planner->groups[0].need.host || planner->need_of_node ||
                           planner->order_count != planner->component_count;
    for (size_t g = 0; g < planner->group_count; g++)
        if (fit_shares_cores(planner, &planner->groups[g].need))
            planner->shares_cores = true;
    agree_on_memory(planner);
    return 0;
}

static bool prefers_one_job(const struct planner *planner)
{
    return must_be_one_job(planner) || planner->rules->prefer_single ||
           planner->request->submitted_by == BY_WRAPPER || planner->min_nodes > 1;
}

int fixed_plan(struct planner *planner)
{
    bool try_single = prefers_one_job(planner);
    int single = 0;

    if (!try_single) {
        if (find_groups(planner, planner->rules->pack_nodes, false) < 0)
            return -1;
        try_single = check_components(planner) < 0;
    }
    /* Gathering like parts may also leave few enough components. */
    if (try_single && find_groups(planner, false, true) < 0)
        return -1;
    if (try_single && planner->group_count > 1)
        single = make_single(planner);
    if (single < 0 || (!single && make_components(planner) < 0))
        return -1;
    return finish(planner);
}

/* Looks for a number of pieces on each node that leaves none over, and so makes one component. */
static bool find_even_density(struct planner *planner, uint32_t most, bool densest_first)
{
    uint32_t count = planner->needs[0].part.count;

    for (uint32_t i = 0; i < most; i++) {
        uint32_t density = densest_first ? most - i : i + 1;

        if (count % density != 0 || count / density < planner->min_nodes)
            continue;
        if (try_density(planner, density, false) == 0)
            return true;
        if (!may_try_again(planner))
            break;
    }
    return false;
}

static int fill_nodes(struct planner *planner, const struct room *rooms)
{
    if (groups_fill(planner, rooms) < 0 || check_groups(planner) < 0)
        return -1;
    return check_components(planner);
}

/* Few pieces on each node are the easiest to find on a busy cluster. But a job that takes whole
 * nodes, whose queue packs, or that is spread only for a limit, should take few. */
int fixed_plan_packing(struct planner *planner, const struct room *rooms)
{
    bool wants_few_nodes = planner->whole_nodes || planner->rules->pack_nodes || planner->is_spread;
    bool found = wants_few_nodes && !prefers_one_job(planner) && fill_nodes(planner, rooms) == 0;

    if (!found)
        found = find_even_density(planner, rooms[0].pieces, wants_few_nodes);
    if (!found && fill_nodes(planner, rooms) < 0)
        return -1;
    if (make_components(planner) < 0)
        return -1;
    return finish(planner);
}
