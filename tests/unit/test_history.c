/* Jobs from the database's rows, and usage from steps. */
#include "tests/unit/unit.h"

#include "lib/jobs/dialect.h"
#include "lib/jobs/history.h"
#include "lib/jobs/job_story.h"
#include "lib/slurm/compat.h"

#include <inttypes.h>
#include <signal.h>

static const char *server(void)
{
    return "head";
}

static const char *sum_of(struct steps steps)
{
    struct step_usage sum;

    assert_ok(steps_sum(&pool, steps, &sum, &err));
    return pool_printf(&pool, "%" PRIu64 " %" PRIu64, sum.cpu_milliseconds, sum.memory);
}

/* A step is from, to, CPU time and memory. The script's own step lasts from 1 to 9. */
static const struct {
    struct step_usage steps[3];
    const char *sum;
} sums[] = {
    {{{1, 9, 1, 1, 0}, {2, 5, 10, 100, 0}, {2, 5, 10, 100, 0}}, "21 201"},
    {{{1, 9, 1, 1, 0}, {2, 5, 10, 100, 0}, {5, 8, 10, 300, 0}}, "21 301"},
    {{{1, 9, 1, 1, 0}, {5, 5, 10, 100, 0}, {5, 5, 10, 100, 0}}, "21 101"},
    {{{1, 9, 1, 1, 0}, {2, 8, 10, 100, 0}, {5, 5, 10, 20, 0}}, "21 121"},
};

START_TEST(only_steps_that_overlap_add_their_memory)
{
    struct steps steps = {(struct step_usage *)sums[_i].steps, ARRAY_SIZE(sums[_i].steps)};

    ck_assert_str_eq(sum_of(steps), sums[_i].sum);
}
END_TEST

static const struct {
    const char *printed, *sum;
} samples[] = {
    {"7.batch|cpu=00:01:02,fs/"
     "disk=9,mem=10,vmem=5|cpu=00:01:02,mem=30\n8.0|cpu=1-00:00:00,mem=4|\n",
     "86462000 34"},
    {"9.batch|cpu=00:00:05,mem=10|\n7.0||\n", "0 0"},
    {"7\n|\n7.0|cpu,mem=,=|cpu=x\n", "0 0"},
};

START_TEST(the_nodes_answer_is_read)
{
    struct steps steps;

    assert_ok(steps_parse(&pool, pool_strdup(&pool, samples[_i].printed), (uint32_t[]){7, 8}, 2,
                          &steps, &err));
    ck_assert_str_eq(sum_of(steps), samples[_i].sum);
}
END_TEST

#define RAN(when) .submitted_at = (when), .started_at = (when) + 1, .ended_at = (when) + 5
#define ON(host) .cpus = 1, .text[ROW_HOSTS] = (host)

/* Job 7 has two components and ran twice. Before it, another user had that id. */
static struct database_row rows[] = {
    {{.number = 7}, RAN(30), ON("c2"), .component = 1, .state = JOB_FAILED},
    {{.number = 7}, RAN(30), ON("m1"), .state = JOB_FAILED, .wait_status = 200 << 8},
    {{.number = 7}, RAN(20), ON("c1"), .component = 1, .state = JOB_NODE_FAIL},
    {{.number = 7}, RAN(20), ON("m1"), .state = JOB_NODE_FAIL},
    {{.number = 7}, RAN(10), ON("f1"), .component = 2, .uid = 5, .state = JOB_COMPLETE},
    {{9, JOBID_ARRAY, 0}, .ended_at = 50, .state = JOB_CANCELLED, .text[ROW_INDEXES] = "0x1A"},
    {{9, JOBID_ELEMENT, 1}, RAN(40), ON("c1"), .state = JOB_TIMEOUT},
    {{.number = 11}, RAN(60), ON("c1"), .state = JOB_FAILED, .wait_status = SIGXCPU},
    {{.number = 12}, RAN(70), ON("m1"), .state = JOB_CANCELLED},
    {{.number = 12}, RAN(70), ON("c1"), .component = 1, .state = JOB_NODE_FAIL},
    {{.number = 14}, RAN(80), ON("m1"), .state = JOB_REQUEUE},
};

static bool find(const char *id_text, struct past_job *past)
{
    struct database_row *copy = pool_array(&pool, ARRAY_SIZE(rows), sizeof *copy);
    struct history history;
    struct jobid id;

    memcpy(copy, rows, sizeof rows);
    history = history_of((struct database_rows){copy, ARRAY_SIZE(rows)});
    assert_ok(jobid_parse(id_text, &id, &err));
    return history_find(&history, id, past);
}

static const struct {
    const char *id;
    const struct dialect *dialect;
    const char *name, *value;
} fields[] = {
    {"7", &dialect_torque, "exit_status", "200"},
    {"7", &dialect_torque, "exec_host", "m1/0+c2/0"},
    {"7", &dialect_torque, "start_count", "2"},
    {"7", &dialect_torque, "ctime", "20"},
    {"7", &dialect_torque, "Output_Path", "none"},
    {"7", &dialect_pbspro, "job_state", "F"},
    {"7[]", &dialect_torque, "job_state", "unknown"},
    {"8", &dialect_torque, "job_state", "unknown"},
    {"9", &dialect_pbspro, "array", "True"},
    {"9[1]", &dialect_torque, "exit_status", "-11"},
    {"9[1]", &dialect_pbspro, "Exit_status", "-29"},
    {"9[2]", &dialect_torque, "job_state", "unknown"},
    {"9[4]", &dialect_torque, "exit_status", "none"},
    {"9[4]", &dialect_pbspro, "Exit_status", "265"},
    {"11", &dialect_torque, "exit_status", "-12"},
    {"11", &dialect_torque, "comment", "Job exceeded its CPU time limit"},
    {"12", &dialect_torque, "exit_status", "-4"},
    {"14", &dialect_torque, "job_state", "C"},
    {"14", &dialect_torque, "exit_status", "271"},
};

START_TEST(rows_give_a_job)
{
    struct job_reader reader = {.default_server = server};
    const char *value = "unknown";
    struct past_job past;
    struct report report;
    struct job job;

    if (find(fields[_i].id, &past)) {
        assert_ok(job_from_database(&reader, &past, &pool, &job, &err));
        assert_ok(dialect_job_report(fields[_i].dialect, &job, false, &report, &err));
        value = report_find(&report, fields[_i].name, NULL);
    }
    ck_assert_str_eq(value ? value : "none", fields[_i].value);
    job_reader_release(&reader);
}
END_TEST

START_TEST(each_element_comes_once)
{
    struct past_job array, element;
    struct past_walk walk = {0};
    struct builder indexes = {0};

    ck_assert(find("9[]", &array));
    while (past_next_element(&array, &walk, &element))
        builder_printf(&indexes, " %" PRIu32, element.id.index);
    ck_assert_str_eq(builder_finish(&indexes, &pool), " 1 3 4");
}
END_TEST

START_TEST(the_story_has_every_run)
{
    struct job_reader reader = {.default_server = server};
    const struct story_line *line;
    struct builder told = {0};
    struct past_job past;
    struct job job;

    ck_assert(find("7", &past));
    assert_ok(job_from_database(&reader, &past, &pool, &job, &err));
    assert_ok(job_story(&job, &past, &line, &err));
    for (; line; line = line->next) {
        if (line->source == FROM_SERVER)
            builder_printf(&told, "%d %.21s|", (int)line->when, line->text);
    }
    ck_assert_str_eq(builder_finish(&told, &pool),
                     "20 Job Queued at request|21 Job Run on m1|25 Job Rerun: one of its|"
                     "31 Job Run on m1/0+c2/0|35 Exit_status=200 resou|");
    job_reader_release(&reader);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, only_steps_that_overlap_add_their_memory, sums);
    add_table_test(tests, the_nodes_answer_is_read, samples);
    add_table_test(tests, rows_give_a_job, fields);
    tcase_add_test(tests, each_element_comes_once);
    tcase_add_test(tests, the_story_has_every_run);
}
