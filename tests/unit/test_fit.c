#include "lib/plan/native_workers.h"
#include "tests/unit/unit.h"

static struct inventory *make_inventory(void)
{
    const struct node_facts *nodes = (const struct node_facts[]){
        {.name = "s1", .cpus = 4},  {.name = "s2", .cpus = 4},        {.name = "b1", .cpus = 16},
        {.name = "b2", .cpus = 16}, {.name = "outside", .cpus = 128},
    };
    const uint32_t members[] = {0, 1, 2, 3};
    const struct partition partition = {
        .name = "batch", .is_default = true, .nodes = members, .node_count = ARRAY_SIZE(members)};
    const struct cluster_facts facts = {.name = "head",
                                        .nodes = nodes,
                                        .node_count = ARRAY_SIZE(members) + 1,
                                        .partitions = &partition,
                                        .partition_count = 1};

    return inventory_create(&facts, &err);
}

static const struct {
    struct geometry geometry; /* nodes, tasks, tasks_per_node, cpus_per_task */
    uint32_t tasks_per_node;
    const char *refusal;
} cases[] = {
    {{0, 0, 0, 0}, 0, NULL},
    {{2, 8, 0, 4}, 4, NULL},
    {{4, 4, 0, 4}, 1, NULL},
    {{0, 10, 0, 4}, 0, NULL},
    {{3, 7, 0, 4}, 0, NULL},
    {{2, 4, 3, 4}, 3, NULL},
    {{2, 10, 0, 4}, 0, "10 workers on 2 nodes is 5 a node, and 5 x 4 threads = 20 CPUs a node"},
    {{3, 6, 0, 4}, 0, "partition batch has 2 such nodes (its largest has 16 CPUs)"},
    {{0, 11, 0, 4}, 0, "11 workers x 4 threads = 44 CPUs, but 4 nodes of partition batch hold"},
    {{2, 9, 0, 4}, 0, "2 nodes of partition batch hold at most 8 such workers"},
    {{3, 4, 0, 8}, 0, "has 2 such nodes"},
    {{0, 0, 0, 17}, 0, "1 x 17 threads = 17 CPUs a node"},
    {{0, 6, 2, 8}, 0, "6 workers on 3 nodes is 2 a node"},
    {{2, 8, 3, 1}, 0, "2 nodes x 3 workers a node = 6, not 8"},
    {{1, 4000000000, 0, 65000}, 0, "260000000000000 CPUs"},
};

START_TEST(shape_is_settled_or_refused)
{
    struct inventory *inventory = make_inventory();
    struct geometry geometry = cases[_i].geometry;
    int result = workers_fit(&geometry, inventory, inventory_partition(inventory, NULL), &err);

    inventory_destroy(inventory);
    if (cases[_i].refusal) {
        ck_assert_int_eq(result, -1);
        assert_contains(err.text, cases[_i].refusal);
    } else {
        assert_ok(result);
        ck_assert_uint_eq(geometry.tasks_per_node, cases[_i].tasks_per_node);
    }
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, shape_is_settled_or_refused, cases);
}
