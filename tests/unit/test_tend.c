#include "lib/formats/own_exclusions.h"
#include "lib/plan/constraint.h"
#include "lib/plan/tend.h"
#include "tests/unit/cluster.h"
#include "tests/unit/unit.h"

static const struct {
    const char *constraint, *nodes;
} constraints[] = {
    {NULL, "c[1-4],f[1-2],m1"},
    {"master", "m1"},
    {"compute&standard", "c[1-4]"},
    {"compute&master", ""},
    {"master|bigmem", "f[1-2],m1"},
    {"(compute&standard)|master", "c[1-4],m1"},
    {"mem&(master|bigmem)", "f[1-2]"},
    {"master|mem&bigmem", "f[1-2]"},
    {"unknown", ""},
    {"master)", ""},
    {"(((((((((master)))))))))", ""},
};

START_TEST(a_constraint_is_read_as_slurm_reads_it)
{
    struct inventory *inventory = usual_cluster((struct partition){0});
    bool meets[7];

    for (size_t n = 0; n < inventory->node_count; n++)
        meets[n] = constraint_holds(constraints[_i].constraint, inventory,
                                    &inventory->classes[inventory->nodes[n].class_index]);
    ck_assert_int_eq(strlen(inventory_list_nodes(&pool, inventory, meets)),
                     strlen(constraints[_i].nodes));
    for (size_t n = 0; n < inventory->node_count; n++)
        ck_assert_int_eq(meets[n],
                         strchr(constraints[_i].nodes, *inventory->nodes[n].name) != NULL);
    inventory_destroy(inventory);
}
END_TEST

static const struct {
    const char *constraint, *counts;
} counted[] = {
    {"[master*1]", "master=1"},
    {"[master*1&(compute&standard)*128]", "master=1 (compute&standard)=128"},
    {"[a*1&b*2&c*3]", ""}, /* more than there is room for */
    {"master", ""},
    {"[a|b]", ""},
    {"[a*1|b*1]", ""},
    {"[a*0]", ""},
    {"[*1]", ""},
    {"[a*1]&b", ""},
    {"[a*12345678901]", ""},
};

START_TEST(only_the_planners_counts_are_read)
{
    struct counted_feature counts[2];
    size_t count = constraint_read_counts(&pool, counted[_i].constraint, counts, 2);
    struct builder text = {0};

    for (size_t i = 0; i < count; i++)
        builder_join(&text, " ",
                     pool_printf(&pool, "%s=%u", counts[i].constraint, counts[i].nodes));
    ck_assert_pstr_eq(builder_finish(&text, &pool), counted[_i].counts);
}
END_TEST

static const struct {
    struct waiting_component components[3];
    int late;
} orders[] = {
    {{{9, 0, 1000}, {8, 0, 1000}, {7, 0, 1030}}, TEND_NO_COMPONENT},
    {{{9, 0, 1000}, {8, 0, 5000}, {7, 0, 9000}}, 2},
    {{{7, 0, 9000}, {8, 0, 9000}, {9, 0, 1000}}, 0},
    {{{9, 0, 1000}, {7, 0, 0}, {8, 0, 0}}, 2},
    {{{5, 0, 1000}, {5, 0, 0}, {5, 0, 0}}, 1},
    {{{9, 0, 0}, {8, 0, 0}, {7, 0, 0}}, TEND_NO_COMPONENT},
    /* Its order has just been changed, and backfill has yet to see that. */
    {{{7, 0, 1000}, {9, 0, 9000}, {7, 0, 9000}}, TEND_NO_COMPONENT},
};

START_TEST(the_component_that_starts_last_goes_first)
{
    struct tended_job tended = {.components = orders[_i].components, .component_count = 3};

    ck_assert_int_eq(tend_late_component(&tended), orders[_i].late);
}
END_TEST

static const struct {
    const char *owners, *ours, *joined, *owners_again;
} exclusions[] = {
    {NULL, NULL, "", ""},
    {"c[1,3]", "", "c[1,3]", "c[1,3]"},
    {NULL, "m1", ",,m1", ""},
    {"c1,c2", "f[1-2],m1", "c1,c2,,f[1-2],m1", "c1,c2"},
    {"c1,,c2,", "m1", "c1,c2,,m1", "c1,c2"},
};

START_TEST(the_owners_exclusions_stay_apart_from_ours)
{
    const char *joined = exclusions_join(&pool, exclusions[_i].owners, exclusions[_i].ours);

    ck_assert_str_eq(joined, exclusions[_i].joined);
    ck_assert_pstr_eq(exclusions_of_owner(&pool, joined), exclusions[_i].owners_again);
    ck_assert_pstr_eq(exclusions_of_ours(joined), exclusions[_i].ours ? exclusions[_i].ours : "");
}
END_TEST

START_TEST(the_search_stops_when_its_steps_run_out)
{
    struct inventory *inventory = usual_cluster((struct partition){0});
    struct waiting_part parts[] = {{.nodes = 1, .slots = 1}, {.nodes = 2, .slots = 4}};
    struct waiting_component components[2] = {0};
    struct tended_job tended = {
        .job = {.partition = inventory->partitions, .parts = parts, .part_count = 2},
        .components = components,
        .component_count = 2};
    struct timetable timetable;
    long few = 10, plenty = 100000;

    assert_ok(timetable_create(&timetable, &pool, inventory, 1, 1000));
    ck_assert_int_eq(tend_match(&tended, &timetable, &pool, &few).verdict, TEND_UNKNOWN);
    ck_assert_int_eq(tend_match(&tended, &timetable, &pool, &plenty).verdict, TEND_EXCLUDE);
    inventory_destroy(inventory);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, a_constraint_is_read_as_slurm_reads_it, constraints);
    add_table_test(tests, only_the_planners_counts_are_read, counted);
    add_table_test(tests, the_component_that_starts_last_goes_first, orders);
    add_table_test(tests, the_owners_exclusions_stay_apart_from_ours, exclusions);
    tcase_add_test(tests, the_search_stops_when_its_steps_run_out);
}
