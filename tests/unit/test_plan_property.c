/* The planner against brute force, on random clusters and nodespecs. Sets of nodes are bit masks.
 */
#include "lib/slurm/hostlist.h"
#include "tests/unit/cluster.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

enum { SEEDS = 20, CASES_A_SEED = 1000, MAX_NODES = 8, MAX_PARTS = 5, FEATURES = 3 };

static const char *const feature_names[FEATURES] = {"a", "b", "c"};

struct wish {
    unsigned count, cpus, gpus, features;
    unsigned nodes; /* the ones that will do */
};

struct trial {
    struct node_facts facts[MAX_NODES];
    unsigned features[MAX_NODES], node_count, up;
    struct wish parts[MAX_PARTS];
    unsigned part_count;
    const char *list;
};

static unsigned short state[3];

static unsigned below(unsigned limit)
{
    return (unsigned)(erand48(state) * limit);
}

/* Each feature is in the set with a chance of some quarters. */
static unsigned some_features(unsigned quarters)
{
    unsigned features = 0;

    for (unsigned f = 0; f < FEATURES; f++)
        features |= (unsigned)(below(4) < quarters) << f;
    return features;
}

static void name_features(struct builder *text, const char *separator, unsigned features)
{
    for (unsigned f = 0; f < FEATURES; f++)
        if (features >> f & 1)
            builder_join(text, separator, feature_names[f]);
}

static unsigned nodes_for(const struct trial *trial, const struct wish *wish)
{
    unsigned nodes = 0;

    for (unsigned n = 0; n < trial->node_count; n++)
        if ((trial->features[n] & wish->features) == wish->features &&
            trial->facts[n].cpus >= wish->cpus && trial->facts[n].gpus >= wish->gpus)
            nodes |= 1U << n;
    return nodes;
}

static void make_nodes(struct trial *trial)
{
    *trial = (struct trial){.node_count = 3 + below(MAX_NODES - 2)};
    for (unsigned n = 0; n < trial->node_count; n++) {
        struct builder features = {0};

        if (n && below(2)) {
            trial->facts[n] = trial->facts[n - 1];
            trial->features[n] = trial->features[n - 1];
        } else {
            name_features(&features, ",", trial->features[n] = some_features(3));
            trial->facts[n] = (struct node_facts){.features = builder_finish(&features, &pool),
                                                  .cpus = 2 + below(3),
                                                  .gpus = below(2)};
        }
        trial->facts[n].name = pool_printf(&pool, "n%u", n);
        trial->facts[n].down = below(8) == 0;
        trial->up |= (unsigned)!trial->facts[n].down << n;
    }
}

static void make_parts(struct trial *trial)
{
    struct builder list = {0};
    unsigned named = 0;

    trial->part_count = 1 + below(MAX_PARTS);
    for (unsigned i = 0; i < trial->part_count; i++) {
        struct wish *part = &trial->parts[i];
        unsigned host = below(trial->node_count);
        bool names_host = below(8) == 0 && !(named >> host & 1);

        *part = (struct wish){names_host || below(3) ? 1 : 2 + below(2), 1 + below(3),
                              below(8) == 0, some_features(1), 0};
        part->nodes = nodes_for(trial, part) & (names_host ? 1U << host : ~0U);
        named |= (unsigned)names_host << host;
        builder_printf(&list, "%s%s%u:ppn=%u:gpus=%u", i ? "+" : "nodes=", names_host ? "n" : "",
                       names_host ? host : part->count, part->cpus, part->gpus);
        name_features(&list, ":", part->features);
    }
    trial->list = builder_finish(&list, &pool);
}

/* Tries every way to give the wishes distinct nodes out of free. */
static bool can_place(const struct wish *wishes, unsigned count, unsigned free)
{
    unsigned choice = count ? wishes->nodes & free : 0;

    for (unsigned taken = choice; taken; taken = (taken - 1) & choice)
        if ((unsigned)__builtin_popcount(taken) == wishes->count &&
            can_place(wishes + 1, count - 1, free & ~taken))
            return true;
    return count == 0;
}

/* Whether some order of the waiting wishes, and some choice of nodes for each, leaves one short. */
static bool can_strand(const struct wish *wishes, unsigned waiting, unsigned free,
                       bool seen[][1 << MAX_NODES])
{
    if (seen[waiting][free])
        return false;
    seen[waiting][free] = true;
    for (unsigned i = 0; waiting >> i; i++) {
        unsigned choice = wishes[i].nodes & free;

        if (!(waiting >> i & 1))
            continue;
        if ((unsigned)__builtin_popcount(choice) < wishes[i].count)
            return true;
        for (unsigned taken = choice; taken; taken = (taken - 1) & choice)
            if ((unsigned)__builtin_popcount(taken) == wishes[i].count &&
                can_strand(wishes, waiting & ~(1U << i), free & ~taken, seen))
                return true;
    }
    return false;
}

static unsigned nodes_in(const char *list)
{
    struct words hosts = {0};
    unsigned nodes = 0;

    if (list && hostlist_expand(&pool, list, &hosts, &err) < 0)
        ck_abort_msg("%s", err.text);
    for (size_t i = 0; i < hosts.count; i++)
        nodes |= 1U << strtoul(hosts.item[i] + 1, NULL, 10);
    return nodes;
}

/* What Slurm would make of a component, from its options alone. */
static struct wish as_slurm_sees(const struct trial *trial, const struct component *component)
{
    struct wish wish = {component->geometry.nodes, component->geometry.tasks_per_node,
                        component->extent.gpus, 0, 0};

    for (unsigned f = 0; component->features && f < FEATURES; f++)
        wish.features |= (unsigned)(strstr(component->features, feature_names[f]) != NULL) << f;
    wish.nodes = nodes_for(trial, &wish) & ~nodes_in(component->excluded) &
                 (component->hosts ? nodes_in(component->hosts) : ~0U);
    return wish;
}

/* Node by node in written order, the plan offers only what that part asked for. */
static bool keeps_written_order(const struct trial *trial, const struct plan *plan,
                                const struct wish *components)
{
    unsigned part = 0, used = 0;

    for (size_t s = 0; s < (plan->order_count ? plan->order_count : plan->count); s++) {
        struct span span = plan->order_count ? plan->order[s]
                                             : (struct span){.component = (uint32_t)s,
                                                             .nodes = components[s].count};
        const struct wish *given = &components[span.component];

        for (unsigned n = 0; n < span.nodes; n++) {
            const struct wish *asked = &trial->parts[part];

            if (part == trial->part_count || given->cpus != asked->cpus ||
                given->gpus != asked->gpus ||
                ((span.host ? nodes_in(span.host) : given->nodes) & ~asked->nodes))
                return false;
            used = used + 1 == asked->count ? 0 : used + 1;
            part += used == 0;
        }
    }
    return part == trial->part_count;
}

static void check_plan(const struct trial *trial, const struct plan *plan)
{
    static bool seen[1 << MAX_PARTS][1 << MAX_NODES];
    unsigned all = (1U << trial->node_count) - 1, waiting = (1U << plan->count) - 1;
    struct wish components[MAX_PARTS];

    for (size_t g = 0; g < plan->count; g++)
        components[g] = as_slurm_sees(trial, &plan->components[g]);
    if (!keeps_written_order(trial, plan, components))
        ck_abort_msg("%s: not what was asked", trial->list);
    memset(seen, 0, sizeof seen);
    if (can_strand(components, waiting, all, seen))
        ck_abort_msg("%s: can be stranded with all nodes up", trial->list);
    if (can_place(trial->parts, trial->part_count, trial->up) &&
        can_strand(components, waiting, trial->up, seen))
        ck_abort_msg("%s: can be stranded on the nodes that are up", trial->list);
}

START_TEST(planner_agrees_with_brute_force)
{
    unsigned accepted = 0, with_exclusions = 0;

    memcpy(state, (unsigned short[]){(unsigned short)_i, 2, 3}, sizeof state);
    for (int round = 0; round < CASES_A_SEED; round++) {
        struct inventory *inventory;
        struct trial trial;
        struct plan plan;
        bool planned;

        make_nodes(&trial);
        make_parts(&trial);
        inventory = cluster_of(trial.facts, trial.node_count, (struct partition){0});
        planned = plan_list(inventory, trial.list, (struct request){0}, (struct plan_rules){0},
                            &plan) == 0;
        if (planned != can_place(trial.parts, trial.part_count, ~0U))
            ck_abort_msg("%s: %s", trial.list,
                         planned ? "accepted, but cannot be placed" : err.text);
        if (planned)
            check_plan(&trial, &plan);
        accepted += planned;
        with_exclusions += planned && plan.components[0].excluded;
        inventory_destroy(inventory);
        pool_release(&pool);
    }
    /* The cases must try both verdicts, and the exclusions. */
    ck_assert_uint_gt(with_exclusions, CASES_A_SEED / 50);
    ck_assert_uint_gt(accepted, CASES_A_SEED / 5);
    ck_assert_uint_lt(accepted, CASES_A_SEED * 4 / 5);
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_loop_test(tests, planner_agrees_with_brute_force, 0, SEEDS);
}
