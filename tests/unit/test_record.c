/* The record, the layout that a node makes of it, and the exchange between qsub and the plugin. */
#include "lib/formats/exchange.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/hostlist.h"
#include "lib/slurm/layout.h"
#include "tests/unit/unit.h"

#include <stdio.h>

/* Queued jobs outlive an upgrade, so this file never changes. */
static const char *stored_comment(void)
{
    FILE *file = fopen(fixture("record-v1.txt"), "re");
    static char line[1024];

    ck_assert_ptr_nonnull(file);
    ck_assert_ptr_nonnull(fgets(line, sizeof line, file));
    fclose(file);
    line[strcspn(line, "\n")] = '\0';
    return line;
}

START_TEST(version_1_opens_whole)
{
    struct record record, head;

    assert_ok(record_parse(&pool, record_in_comment(stored_comment()), &record, &err));
    ck_assert_str_eq(record.first_queue, "route");
    ck_assert_uint_eq(record.resources.item[RES_WALLTIME].amount, 3600);
    ck_assert_uint_eq(record.extents[1].threads, 4);
    ck_assert_str_eq(record.order[1].among, "m[1-2]");
    ck_assert_str_eq(record_for_comment(&record, "the site's own words", &pool, &err),
                     stored_comment());
    assert_ok(record_parse_head(&pool, record_in_comment(stored_comment()), &head, &err));
    ck_assert(head.queue_stopped && strcmp(head.partition, "batch") == 0);
}
END_TEST

#define HEAD "{\"v\":1,\"server\":\"s\",\"queue\":\"q\","
#define ONE "\"components\":[{\"units\":1,\"cpus\":1,\"ranks\":1}]"

static const char *const forgeries[] = {
    "",
    "[]",
    "{\"v\":2}",
    HEAD "\"components\":[]}",
    HEAD "\"components\":[7]}",
    HEAD "\"components\":[{\"units\":1,\"cpus\":-1,\"ranks\":1}]}",
    HEAD ONE ",\"order\":[{\"component\":1,\"nodes\":1}]}",
    HEAD ONE ",\"order\":[null]}",
    HEAD ONE ",\"resources\":{\"mem\":\"1\\u0000x\"}}",
    HEAD ONE ",\"x\":[[[[[[[[[[1]]]]]]]]]]}",
};

START_TEST(forged_record_is_refused)
{
    struct record record;

    assert_ok(record_parse(&pool, HEAD ONE "} and more of the comment", &record, &err));
    ck_assert_int_eq(record_parse(&pool, forgeries[_i], &record, &err), -1);
    assert_contains(err.text, "the job's record: ");
}
END_TEST

START_TEST(long_list_of_hosts_fits_the_accounting_database)
{
    struct builder list = {0};
    struct record record;
    const char *comment;

    assert_ok(record_parse(&pool, HEAD ONE "}", &record, &err));
    for (int i = 0; i < 4096; i++)
        builder_printf(&list, "%scompute-node-%04d:ppn=16", i ? "+" : "", i);
    assert_ok(resources_set(&record.resources, &pool, RES_NODES, builder_finish(&list, &pool),
                            (struct origin){0}, &err));
    comment = record_for_comment(&record, NULL, &pool, &err);
    ck_assert_uint_le(strlen(comment), RECORD_MAX_COMMENT);
    assert_ok(record_parse(&pool, record_in_comment(comment), &record, &err));
    ck_assert_uint_eq(record.resources.item[RES_NODES].amount, 4096);
    assert_contains(record.resources.item[RES_NODES].text, ":more");
}
END_TEST

static const struct {
    struct allocation given[2];
    const char *first, *result; /* the layout, or part of the refusal */
} layouts[] = {
    {{{"f2", "2", NULL}, {"c[1,3],m1", "2(x3)", NULL}}, "f2", "f2:0:2:2:1:0 m1,c[1,3]:1:1:1:0:4"},
    {{{"f2", "2", NULL}, {"c1,m[1-2]", "1(x3)", NULL}}, NULL, "f2:0:2:2:1:0 m1,c1,m2:1:1:1:0:4"},
    {{{"f2", "1", NULL}, {"c[1,3],m1", "1(x3)", NULL}}, "f2", "f2 has 1 CPUs for it, not 2"},
    {{{"f1", "2", NULL}, {"c[1,3],m1", "1(x3)", NULL}}, "f1", "host f2 is not among its nodes"},
    {{{"f2", "2", NULL}, {"c1,m1", "1(x2)", NULL}}, "f2", "part 2 has 2 nodes, not 3"},
    {{{"f2", "2", NULL}, {"c[1-3]", "1(x3)", NULL}}, "f2", "it lacks 1 of the nodes"},
    {{{"f2", "2", NULL}, {"c[1,3],m1", "1(x3)", NULL}}, "c1", "it starts on c1, not on f2"},
    {{{"f2", "2", NULL}, {NULL, NULL, NULL}}, "f2", "it has 1 parts, not 2"},
};

START_TEST(allocation_is_checked_and_ordered)
{
    struct layout layout, again;
    struct record record;

    assert_ok(record_parse(&pool, record_in_comment(stored_comment()), &record, &err));
    if (layout_create(&pool, &record, layouts[_i].given, layouts[_i].given[1].hosts ? 2 : 1,
                      layouts[_i].first, &layout, &err) < 0) {
        assert_contains(err.text, layouts[_i].result);
        return;
    }
    ck_assert_str_eq(layout_encode(&pool, &layout), layouts[_i].result);
    assert_ok(layout_decode(&pool, layouts[_i].result, &again, &err));
    ck_assert_str_eq(layout_encode(&pool, &again), layouts[_i].result);
    ck_assert_uint_eq(again.ranks, 5);
}
END_TEST

START_TEST(floating_slots_are_counted_by_tasks)
{
    const struct record record = {
        .extents = &(struct extent){.units = 5, .floating = true, .cpus = 1, .ranks = 1},
        .extent_count = 1};
    struct layout layout;

    assert_ok(layout_create(&pool, &record, &(struct allocation){"c[1-2]", "4,2", "4,1"}, 1, "c1",
                            &layout, &err));
    ck_assert_str_eq(layout_encode(&pool, &layout), "c1:0:4:4:0:0 c2:0:1:1:0:0");
}
END_TEST

static const char *const bad_lists[] = {"",
                                        "a,,b",
                                        "a[1-",
                                        "a[2-1]",
                                        "a b",
                                        "a[0-999999]",
                                        "a[08-088889]",
                                        "a[0-65536]",
                                        "a[1-999]b[1-999]",
                                        "a[1-99999999999999999999]"};

START_TEST(host_list_is_bounded_before_slurm_sees_it)
{
    struct words hosts = {0};

    ck_assert_int_eq(hostlist_expand(&pool, bad_lists[_i], &hosts, &err), -1);
}
END_TEST

START_TEST(gpus_are_counted_over_types)
{
    ck_assert_uint_eq(cluster_gpu_count("gpu:a100:2(S:0,1),mps:100,gpumem:9,gpu:k80,gpu:3"), 6);
    ck_assert_uint_eq(cluster_gpu_count(NULL), 0);
}
END_TEST

static const char *const bad_questions[] = {
    "{}",
    "{\"v\":1} x",
    "{\"v\":1,\"door\":3}",
    "{\"v\":1,\"components\":129}",
    "{\"v\":1,\"queue\":\"a b\"}",
    "{\"v\":1,\"resources\":{\"nodes\":2}}",
    "{\"v\":1,\"resources\":{\"neednodes\":\"2\"}}",
    "{\"v\":1,\"resources\":[]}",
};

START_TEST(forged_question_is_refused)
{
    struct question question;

    assert_ok(question_parse(&pool, "{\"v\":1}", &question, &err));
    ck_assert_int_eq(question_parse(&pool, bad_questions[_i], &question, &err), -1);
}
END_TEST

START_TEST(answer_is_one_line_and_comes_back_whole)
{
    struct answer sent = {.verdict = VERDICT_AGAIN,
                          .geometries = (struct geometry[]){{1, 2, 2, 0}, {0, 9, 0, 3}},
                          .geometry_count = 2,
                          .since = 1ULL << 40},
                  read;
    const char *line;

    assert_ok(words_add(&sent.notices, &pool, "two\nlines"));
    line = answer_encode(&sent, &pool, &err);
    ck_assert_ptr_null(strchr(line, '\n'));
    assert_ok(answer_parse(&pool, line + strlen(ANSWER_TAG), &read, &err));
    ck_assert(read.verdict == sent.verdict && read.since == sent.since && read.geometry_count == 2);
    ck_assert_mem_eq(read.geometries, sent.geometries, 2 * sizeof *sent.geometries);
    ck_assert_str_eq(read.notices.item[0], "two\nlines");
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_test(tests, version_1_opens_whole);
    add_table_test(tests, forged_record_is_refused, forgeries);
    tcase_add_test(tests, long_list_of_hosts_fits_the_accounting_database);
    add_table_test(tests, allocation_is_checked_and_ordered, layouts);
    tcase_add_test(tests, floating_slots_are_counted_by_tasks);
    add_table_test(tests, host_list_is_bounded_before_slurm_sees_it, bad_lists);
    tcase_add_test(tests, gpus_are_counted_over_types);
    add_table_test(tests, forged_question_is_refused, bad_questions);
    tcase_add_test(tests, answer_is_one_line_and_comes_back_whole);
}
