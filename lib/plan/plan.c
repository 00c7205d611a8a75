/* plan.c: the planner's way in and out. planner.h lists its stages. */
#include "lib/plan/plan.h"

#include "lib/plan/narrowing.h"
#include "lib/plan/planner.h"
#include "lib/util/text.h"

enum { MAX_STEPS = 20000000 }; /* some tens of milliseconds */

static int apply_rules(struct planner *planner)
{
    const struct plan_rules *rules = planner->rules;
    const struct resource *item = planner->request->resources.item;
    struct shape *shape = &planner->shape;
    bool loose_procs = shape->source == RES_PROCS && shape->placement == PLACE_FREE;

    if (shape_require(planner->pool, shape, rules->properties, planner->err) < 0)
        return errmsg_prefix(planner->err, "the queue's properties");
    if (loose_procs && rules->procs_whole_nodes)
        shape->sharing = SHARE_NONE;
    if (shape->source == RES_NODES && rules->pack_nodes && !item[RES_PLACE].text)
        shape->placement = PLACE_FREE;
    if (loose_procs && rules->procs_per_node && !item[RES_HOST].text)
        return shape_spread(planner->pool, shape, rules->procs_per_node, planner->err);
    return 0;
}

static int place(struct planner *planner)
{
    if (needs_create(planner) < 0)
        return -1;
    if (planner->shape.placement == PLACE_FREE && planner->need_count == 1 &&
        planner->needs[0].part.count > 1)
        return floating_plan(planner);
    return fixed_plan(planner);
}

/* Slurm draws a plain job into a magnetic reservation if that lets it start, but never a job of
 * components. So a job of several parts names an open one that holds all of it, and any job names
 * one without which it could not run. Returns whether *planner is now such a plan. */
static bool try_magnets(const struct planner *start, struct planner *planner, bool fits_outside)
{
    const struct inventory *inventory = start->inventory;

    if (fits_outside && planner->component_count == 1 && !planner->is_counted)
        return false;
    for (size_t r = 0; r < inventory->reservation_count; r++) {
        const struct partition *magnet = &inventory->partitions[inventory->partition_count + r];
        struct planner inside = *start;
        struct errmsg ignored;
        bool fits;

        if (!reservation_attracts(start, magnet) || (fits_outside && !magnet->terms.is_open))
            continue;
        inside.err = &ignored;
        inside.steps_left = planner->steps_left;
        fits = reservations_enter(&inside, magnet) == 0 && place(&inside) == 0;
        planner->steps_left = inside.steps_left;
        if (fits) {
            inside.err = start->err;
            *planner = inside;
            return true;
        }
    }
    return false;
}

/* If the job would fit but for closed nodes, that is the cause to give. If not, the cause must be
 * true of all nodes, and not only of those that are open. */
static void blame_reservations(const struct planner *start, struct planner *failed)
{
    struct planner open = *start;
    struct errmsg cause;

    open.err = &cause;
    open.steps_left = failed->steps_left;
    open.reservation = failed->reservation;
    open.place = failed->place;
    if (place(&open) < 0) {
        if (cause.status == STATUS_EXCEEDS && open.steps_left > 0)
            *failed->err = cause;
        failed->may_be_stale |= open.may_be_stale;
        return;
    }
    open.err = failed->err;
    failed->may_be_stale = true;
    reservations_explain(&open);
}

static int place_among_reservations(struct planner *planner, struct plan *plan)
{
    const char *name = planner->request->resources.item[RES_ADVRES].text;
    const struct planner start = *planner;
    const struct partition *named;
    bool fits;

    if (!name)
        name = planner->rules->reservation;
    named = inventory_reservation(planner->inventory, name);
    /* Slurm judges a reservation that the inventory lacks, which may be new. */
    if (name && !named) {
        planner->place = planner->partition->name;
        planner->tight = true;
        return place(planner);
    }
    if (reservations_enter(planner, named) < 0)
        return -1;
    fits = place(planner) == 0;
    if (!fits && planner->err->status != STATUS_EXCEEDS)
        return -1;
    if (!named && planner->rules->checks == CHECK_ALL && try_magnets(&start, planner, fits)) {
        plan->magnet = pool_strdup(planner->pool, planner->reservation->name);
        return plan->magnet ? 0 : errmsg_nomem(planner->err);
    }
    if (!fits && planner->closed)
        blame_reservations(&start, planner);
    return fits ? 0 : -1;
}

/* Slurm's tasks are the ranks, so that a bare srun starts one for each line of the node file. */
static void finish_component(struct component *component)
{
    const char **texts[] = {&component->features, &component->hosts, &component->excluded};

    component->geometry = extent_geometry(&component->extent);
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        if (*texts[i] && !**texts[i])
            *texts[i] = NULL;
}

static void hand_over(const struct planner *planner, struct plan *plan)
{
    plan->components = planner->components;
    plan->count = planner->component_count;
    for (size_t g = 0; g < plan->count; g++)
        finish_component(&plan->components[g]);
    if (planner->keeps_order) {
        plan->order = planner->order;
        plan->order_count = planner->order_count;
    }
    plan->sharing = planner->shape.sharing;
    plan->shares_cores = planner->shares_cores;
    plan->is_counted = planner->is_counted;
    plan->tight = planner->tight;
}

/* Under Maui's JOBNODEMATCHPOLICY a bare count could mean slots, and old scripts rely on that. */
static void suggest_procs(const struct request *request, struct errmsg *err)
{
    const struct resource *nodes = &request->resources.item[RES_NODES];
    struct errmsg cause = *err;

    if (err->status == STATUS_EXCEEDS && nodes->amount > 1 && text_only(nodes->text, TEXT_DIGITS))
        errmsg_format(err, cause.status, "%.900s; for %s slots on any nodes, write procs=%s",
                      cause.text, nodes->text, nodes->text);
}

static int plan_on(struct pool *pool, const struct request *request, const struct plan_rules *rules,
                   const struct inventory *inventory, const struct partition *partition,
                   struct plan *plan, struct errmsg *err)
{
    struct planner planner = {.pool = pool,
                              .err = err,
                              .inventory = inventory,
                              .partition = partition,
                              .request = request,
                              .rules = rules,
                              .steps_left = MAX_STEPS};

    *plan = (struct plan){0};
    if (shape_from_resources(pool, &request->resources, &planner.shape, err) < 0 ||
        apply_rules(&planner) < 0)
        return -1;
    planner.subject = resource_name(planner.shape.source);
    planner.whole_nodes = partition->exclusive || planner.shape.sharing == SHARE_NONE;
    if (limits_find(&planner) == 0) {
        if (place_among_reservations(&planner, plan) == 0) {
            hand_over(&planner, plan);
            return 0;
        }
        suggest_procs(request, err);
    }
    plan->may_be_stale = planner.may_be_stale;
    return -1;
}

static int plan_narrowed(struct pool *pool, const struct request *request,
                         const struct plan_rules *rules, const struct narrowing *narrowing,
                         const char *partition, struct plan *plan, struct errmsg *err)
{
    const struct inventory *inventory = narrowing->inventory;

    if (plan_on(pool, request, rules, inventory, inventory_partition(inventory, partition), plan,
                err) < 0)
        return errmsg_prefix(err, "among the nodes that %s leaves",
                             narrowing->avoided ? "excludenodes" : "feature");
    if (plan->is_counted && narrowing->choice)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "feature: Slurm cannot give a choice of properties to one job of unlike "
                          "parts; name one property, or submit it with qsub and not as an array");
    for (size_t g = 0; g < plan->count; g++)
        if (narrowing_apply(pool, narrowing, &plan->components[g], err) < 0)
            return -1;
    return 0;
}

int plan_create(struct pool *pool, const struct request *request, const struct plan_rules *rules,
                const struct inventory *inventory, const struct partition *partition,
                struct plan *plan, struct errmsg *err)
{
    struct narrowing narrowing = {0};
    int result;

    if (!narrowing_is_asked(&request->resources)) {
        result = plan_on(pool, request, rules, inventory, partition, plan, err);
    } else if (narrowing_create(pool, &request->resources, inventory, &narrowing, err) == 0) {
        result = plan_narrowed(pool, request, rules, &narrowing, partition->name, plan, err);
    } else {
        *plan = (struct plan){.may_be_stale = true};
        result = -1;
    }
    inventory_destroy(narrowing.inventory);
    return result;
}
