/* Random busy clusters, small enough that every way to place a job can be tried. */
#include "lib/plan/tend.h"
#include "tests/unit/cluster.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

enum { NODES = 6, MAX_PARTS = 3, MAX_USES = 3, MAX_PROMISES = 2, SEEDS = 12, TRIALS = 400 };
enum { NOW = 1000000, STEP = 600, LAST_STEP = 24, RANK = 2, RANKS = 4, STANDINGS = 2 };

static const char *const names[NODES] = {"n1", "n2", "n3", "n4", "n5", "n6"};
static const char *const features[] = {"", "a", "b", "a,b"};
/* A bit of its mask is set for each of those that meets the constraint. */
static const struct {
    const char *text;
    unsigned mask;
} constraints[] = {{NULL, 15}, {NULL, 15}, {"a", 10}, {"b", 12}, {"a&b", 8}, {"(a|b)", 14}};
static const bool victims[STANDINGS] = {false, true};

static struct world {
    struct node_facts nodes[NODES];
    unsigned kind[NODES];
    struct use uses[NODES][MAX_USES];
    struct promise promises[NODES][MAX_PROMISES];
    struct waiting_part parts[MAX_PARTS];
    unsigned masks[MAX_PARTS];
    bool refused[NODES], named[NODES];
    struct waiting_component components[MAX_PARTS];
    struct tended_job tended;
    struct inventory *inventory;
} world;

static unsigned below(unsigned bound)
{
    return (unsigned)random() % bound;
}

static void make_node(int n)
{
    struct node_facts *node = &world.nodes[n];
    struct amounts left;

    world.kind[n] = below(ARRAY_SIZE(features));
    *node = (struct node_facts){.name = names[n],
                                .features = features[world.kind[n]],
                                .cpus = 2U << below(3),
                                .memory_mb = 1000U << below(2),
                                .gpus = below(3)};
    left = (struct amounts){node->cpus, node->gpus, node->memory_mb};
    for (int u = 0; u < MAX_USES && left.cpus && below(3); u++) {
        struct amounts taken = {1 + below(left.cpus), below(left.gpus + 1),
                                below(left.memory_mb + 1)};

        world.uses[n][u] = (struct use){.taken = taken,
                                        .until = NOW + STEP * (1 + below(6)),
                                        .user = below(2),
                                        .keeps_other_users_out = !below(8),
                                        .standing = below(STANDINGS)};
        left = (struct amounts){left.cpus - taken.cpus, left.gpus - taken.gpus,
                                left.memory_mb - taken.memory_mb};
    }
    for (int p = 0; p < MAX_PROMISES && !below(3); p++) {
        time_t from = NOW + STEP * below(8);

        world.promises[n][p] = (struct promise){.from = from,
                                                .until = from + STEP * (1 + below(4)),
                                                .rank = below(RANKS),
                                                .reservation = below(4) ? NULL : "lab"};
    }
    world.refused[n] = !below(10);
}

static void make_job(bool counted)
{
    struct tended_job *tended = &world.tended;
    size_t count = 2 + below(MAX_PARTS - 1);

    *tended = (struct tended_job){
        .job = {.claim = {.rank = RANK,
                          .duration = STEP * (1 + below(3)),
                          .whole_nodes = !below(6),
                          .keeps_other_users_out = !below(8),
                          .may_preempt = below(5) ? NULL : victims},
                .partition = world.inventory->partitions,
                .parts = world.parts,
                .part_count = count},
        .components = world.components,
        .component_count = counted ? 1 : count,
        .is_unseen = true,
    };
    for (size_t p = 0; p < count; p++) {
        unsigned constraint = below(ARRAY_SIZE(constraints));

        world.masks[p] = constraints[constraint].mask;
        world.parts[p] = (struct waiting_part){.nodes = below(3) ? 1 : 2,
                                               .slots = 1 + below(3),
                                               .gpus = !below(5),
                                               .memory = {100 + below(300), below(2)},
                                               .constraint = constraints[constraint].text,
                                               .refused = world.refused};
        tended->nodes += world.parts[p].nodes;
    }
    if (!below(5)) {
        world.named[below(NODES)] = world.named[below(NODES)] = true;
        world.parts[0].named = world.named;
    }
}

/* Whether the part fits on the node at a time, whatever was promised to others. */
static bool has_room(size_t p, int n, time_t time)
{
    const struct claim *claim = &world.tended.job.claim;
    const struct waiting_part *part = &world.parts[p];
    const struct node_facts *node = &world.nodes[n];
    uint64_t cpus = claim->whole_nodes ? node->cpus : part->slots, gpus = part->gpus;
    uint64_t memory = part->memory.mb * (part->memory.per_cpu ? cpus : 1);

    if (!(world.masks[p] >> world.kind[n] & 1) || world.refused[n] || part->slots > node->cpus ||
        (part->named && !part->named[n]))
        return false;
    for (const struct use *use = world.uses[n]; use < world.uses[n] + MAX_USES; use++) {
        if (use->until <= time || (claim->may_preempt && victims[use->standing]))
            continue;
        if (use->user != claim->user &&
            (use->keeps_other_users_out || claim->keeps_other_users_out))
            return false;
        cpus += use->taken.cpus;
        gpus += use->taken.gpus;
        memory += use->taken.memory_mb;
    }
    return cpus <= node->cpus && gpus <= node->gpus && memory <= node->memory_mb;
}

static bool is_promised(int n, time_t time)
{
    for (int p = 0; p < MAX_PROMISES; p++) {
        const struct promise *promise = &world.promises[n][p];

        if ((promise->reservation || promise->rank < RANK) && time < promise->until &&
            promise->from < time + world.tended.job.claim.duration)
            return true;
    }
    return false;
}

/* The nodes that the part may have at a time, as a mask. */
static unsigned usable(size_t p, time_t time, const bool *excluded, bool keeps_promises)
{
    unsigned mask = 0;

    for (int n = 0; n < NODES; n++)
        if (has_room(p, n, time) && !(excluded && excluded[n]) &&
            !(keeps_promises && is_promised(n, time)))
            mask |= 1U << n;
    return mask;
}

/* Counts the ways to give nodes to the parts that are left, in any order, that end well or badly.
 */
struct ends {
    unsigned placed, stuck;
};

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the job has parts */
static void try_all(const unsigned *choices, unsigned parts_left, unsigned taken, struct ends *ends)
{
    ends->placed += !parts_left;
    for (size_t p = 0; p < MAX_PARTS; p++) {
        unsigned open = choices[p] & ~taken;

        if (!(parts_left >> p & 1))
            continue;
        ends->stuck += (unsigned)__builtin_popcount(open) < world.parts[p].nodes;
        for (unsigned some = open; some; some = (some - 1) & open)
            if ((unsigned)__builtin_popcount(some) == world.parts[p].nodes)
                try_all(choices, parts_left & ~(1U << p), taken | some, ends);
    }
}

static struct ends ends_at(time_t time, bool *const *excluded, bool keeps_promises)
{
    size_t count = world.tended.job.part_count;
    unsigned choices[MAX_PARTS] = {0};
    struct ends ends = {0};

    for (size_t p = 0; p < count; p++) {
        const bool *list = excluded ? excluded[p % world.tended.component_count] : NULL;

        choices[p] = usable(p, time, list, keeps_promises);
    }
    try_all(choices, (1U << count) - 1, 0, &ends);
    return ends;
}

static time_t earliest_by_brute_force(void)
{
    for (time_t time = NOW; time <= NOW + STEP * LAST_STEP; time += STEP)
        if (ends_at(time, NULL, true).placed)
            return time;
    return TIME_NEVER;
}

static struct tend_match decide(void)
{
    struct timetable timetable;
    long steps = 1000000;

    assert_ok(timetable_create(&timetable, &pool, world.inventory, RANKS, NOW));
    for (uint32_t n = 0; n < NODES; n++) {
        for (int u = 0; u < MAX_USES && world.uses[n][u].until; u++)
            assert_ok(timetable_add_use(&timetable, n, world.uses[n][u]));
        for (int p = 0; p < MAX_PROMISES && world.promises[n][p].until; p++)
            assert_ok(timetable_add_promise(&timetable, n, world.promises[n][p]));
    }
    return tend_match(&world.tended, &timetable, &pool, &steps);
}

/* Or Slurm would plan two components there in turn, and the first would reserve the node. */
static void check_no_node_is_shared(time_t time, bool *const *excluded)
{
    unsigned taken = 0;

    for (size_t p = 0; p < world.tended.job.part_count; p++) {
        unsigned open = usable(p, time, excluded[p], true);

        ck_assert_uint_eq(taken & open, 0);
        taken |= open;
    }
}

static void check_exclusions(time_t start, bool *const *excluded)
{
    bool counted = world.tended.component_count == 1;
    unsigned open = 0;

    ck_assert_uint_gt(ends_at(start, excluded, true).placed, 0);
    if (counted) {
        for (int n = 0; n < NODES; n++)
            open += !excluded[0][n];
        ck_assert_uint_eq(open, world.tended.nodes);
        return;
    }
    /* Whatever Slurm picks, and in whatever order, no component is left short. */
    ck_assert_uint_eq(ends_at(start, excluded, true).stuck, 0);
    for (time_t time = NOW; time < start; time += STEP)
        check_no_node_is_shared(time, excluded);
    for (size_t p = 0; start == NOW && p < world.tended.job.part_count; p++)
        ck_assert_uint_eq(usable(p, NOW, excluded[p], false), usable(p, NOW, excluded[p], true));
}

/* Returns the start. */
static time_t check_one(bool counted)
{
    static bool none[NODES], *no_exclusions[MAX_PARTS] = {none, none, none};
    struct tend_match match;
    time_t start;

    world = (struct world){0};
    for (int n = 0; n < NODES; n++)
        make_node(n);
    world.inventory = cluster_of(world.nodes, NODES, (struct partition){.counts_memory = true});
    ck_assert_ptr_nonnull(world.inventory);
    make_job(counted);

    start = earliest_by_brute_force();
    match = decide();
    ck_assert_int_eq(match.verdict == TEND_CLEAR, start == TIME_NEVER);
    ck_assert_int_eq(match.starts_now, start == NOW);
    if (match.verdict == TEND_KEEP)
        check_exclusions(start, no_exclusions);
    if (match.verdict == TEND_EXCLUDE) {
        check_exclusions(start, match.excluded);
        /* The next round must leave it at that. */
        for (size_t p = 0; p < world.tended.job.part_count; p++)
            world.parts[p].excluded = match.excluded[p % world.tended.component_count];
        world.tended.is_pinned = counted;
        ck_assert_int_eq(decide().verdict, TEND_KEEP);
    }
    ck_assert_int_ne(match.verdict, TEND_UNKNOWN);
    inventory_destroy(world.inventory);
    pool_release(&pool);
    return start;
}

START_TEST(the_exclusions_lead_to_the_earliest_placement)
{
    unsigned now = 0, later = 0;

    srandom((unsigned)_i + 1);
    for (int trial = 0; trial < TRIALS; trial++) {
        time_t start = check_one(trial % 4 == 0);

        now += start == NOW;
        later += start > NOW && start != TIME_NEVER;
    }
    /* Or the clusters would be too easy, or too hard, to show anything. */
    ck_assert_uint_gt(now, TRIALS / 40);
    ck_assert_uint_gt(later, TRIALS / 10);
}
END_TEST

static int64_t priority_of(int64_t factors, int32_t nice)
{
    return factors - nice > 1 ? factors - nice : 1;
}

START_TEST(any_component_can_go_first_and_the_job_keeps_its_place)
{
    struct waiting_component components[MAX_PARTS];
    struct tended_job tended = {.components = components, .component_count = MAX_PARTS};
    int64_t factors[MAX_PARTS], place = INT64_MAX;
    int32_t nice[MAX_PARTS], owners;

    srandom((unsigned)_i + 1);
    owners = below(2) ? 0 : (int32_t)below(300);
    for (int c = 0; c < MAX_PARTS; c++) {
        factors[c] = _i % 3 ? below(400) : 0;
        nice[c] = owners;
        if (priority_of(factors[c], owners) < place)
            place = priority_of(factors[c], owners);
    }
    for (int turn = 0; turn < 10; turn++) {
        int first = (int)below(MAX_PARTS);
        int64_t lowest = INT64_MAX;

        for (int c = 0; c < MAX_PARTS; c++)
            components[c] = (struct waiting_component){
                .priority = (uint32_t)priority_of(factors[c], nice[c]), .nice = nice[c]};
        tend_put_first(&tended, first, nice);
        for (int c = 0; c < MAX_PARTS; c++) {
            int64_t priority = priority_of(factors[c], nice[c]);

            /* Slurm breaks a tie by the position. */
            ck_assert_int_ge(priority_of(factors[first], nice[first]), priority + (c < first));
            lowest = priority < lowest ? priority : lowest;
        }
        ck_assert_int_eq(lowest, place);
    }
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_exclusions_lead_to_the_earliest_placement, 0, SEEDS);
    tcase_add_loop_test(tests, any_component_can_go_first_and_the_job_keeps_its_place, 0, 60);
}
