#include "lib/tasks/job_workers.h"
#include "tests/unit/unit.h"

static const struct {
    struct layout_node node;
    struct job_workers workers;
    uint32_t processes, cpus_per_task;
    uint32_t threads, count;
} cases[] = {
    {{.cpus = 8, .ranks = 8}, {0}, 1, 0, 8, 8},
    {{.cpus = 8, .ranks = 8}, {0}, 3, 0, 2, 8},
    {{.cpus = 8, .ranks = 8}, {0}, 20, 0, 1, 8},
    {{.cpus = 8, .ranks = 8}, {0}, 0, 0, 8, 8},
    {{.cpus = 8, .ranks = 8}, {0}, 2, 3, 3, 8},
    {{.cpus = 8, .ranks = 8}, {0}, 2, 1, 1, 8},
    /* Slurm rounds up to whole cores, and gives an --exact step less. */
    {{.cpus = 3, .ranks = 3}, {.cpus = 4}, 1, 0, 3, 3},
    {{.cpus = 8, .ranks = 8}, {.cpus = 2}, 1, 0, 2, 8},
    /* ompthreads yields only to a --cpus-per-task that is not the job's own. */
    {{.cpus = 8, .ranks = 8, .threads = 4}, {0}, 8, 0, 4, 2},
    {{.cpus = 8, .ranks = 2, .threads = 3}, {0}, 2, 4, 3, 2},
    {{.cpus = 8, .ranks = 2, .threads = 3}, {0}, 2, 2, 2, 2},
    {{.cpus = 8, .ranks = 8, .threads = 4}, {.profile.threads = 2}, 1, 0, 4, 2},
    /* A profile's count never overloads a node. */
    {{.cpus = 7, .ranks = 7}, {.profile.threads = 2}, 1, 0, 2, 3},
    {{.cpus = 7, .ranks = 7}, {.profile.threads = 2}, 7, 0, 1, 3},
    {{.cpus = 4, .ranks = 4}, {.profile.threads = 16}, 1, 0, 4, 1},
    {{.cpus = 4, .ranks = 4}, {.profile.one_per_node = true}, 1, 0, 4, 1},
    /* A native job with --exclusive, without and with --cpus-per-task. */
    {{.cpus = 1, .ranks = 1}, {.native = true, .cpus = 32}, 1, 0, 32, 1},
    {{.cpus = 8, .ranks = 1, .threads = 8}, {.native = true, .cpus = 32}, 1, 0, 8, 1},
};

START_TEST(thread_rule)
{
    struct layout_node node = cases[_i].node;
    const struct layout layout = {.nodes = &node, .count = 1};
    struct job_workers workers = cases[_i].workers;

    workers.layout = &layout;
    ck_assert_uint_eq(job_workers_threads(&workers, cases[_i].processes, cases[_i].cpus_per_task),
                      cases[_i].threads);
    ck_assert_uint_eq(job_workers_size_on(&workers, 0), cases[_i].count);
}
END_TEST

static void list_variable(void *list, const char *name, const char *value)
{
    builder_printf(list, "%s=%s ", name, value);
}

static const struct {
    const char *profile, *variables;
} scripts[] = {
    {NULL, "OMP_NUM_THREADS=4 "},
    {"{\"name\":\"p\",\"threads\":2,\"variables\":{\"A\":\"{local_count}@{first_host}\"}}",
     "OMP_NUM_THREADS=2 NODESPEC_WORKER_INDEX=0 NODESPEC_WORKER_COUNT=5 A=2@m1 "},
};

START_TEST(script_variables)
{
    struct layout_node nodes[] = {{.host = "m1", .cpus = 4, .ranks = 4},
                                  {.host = "c1", .cpus = 6, .ranks = 6}};
    const struct layout layout = {.nodes = nodes, .count = 2};
    struct job_workers workers = {.layout = &layout};
    struct builder list = {0};
    struct worker script;

    assert_ok(profile_parse(&pool, scripts[_i].profile, &workers.profile, &err));
    script = job_workers_script(&workers);
    assert_ok(job_workers_variables(&pool, &workers, &script, list_variable, &list));
    ck_assert_str_eq(builder_finish(&list, &pool), scripts[_i].variables);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, thread_rule, cases);
    add_table_test(tests, script_variables, scripts);
}
