/* What a waiting job of two components shows, on a cluster with some nodes offline. */
#include "tests/unit/unit.h"

#include "lib/jobs/history.h"
#include "lib/jobs/job_controller.h"
#include "lib/jobs/job_offline.h"
#include "lib/jobs/job_report.h"
#include "tests/unit/cluster.h"

enum { NOW = 1000000, GATE = NOW + 20 };

static struct inventory *cluster;

static const char *server(void)
{
    return "head";
}

static const struct inventory *inventory(void)
{
    return cluster;
}

struct waiting {
    const char *nodes, *offline;
    enum job_state_reason reasons[2];
    const char *more; /* keys of the record */
    const char *excluded[2];
    time_t begin, starts[2];
};

static const char *field_of(struct waiting waiting, const char *name, const char *resource)
{
    struct node_facts nodes[] = {
        {.name = "c1", .features = "compute", .cpus = 4},
        {.name = "c2", .features = "compute", .cpus = 4},
        {.name = "c3", .features = "compute", .cpus = 4},
        {.name = "m1", .features = "master", .cpus = 2},
    };
    struct job_reader reader = {.default_server = server, .inventory = inventory, .now = NOW};
    slurm_job_info_t infos[2], *records[] = {&infos[0], &infos[1]};
    struct slurm_job source = {.id.number = 7, .records = records, .record_count = 2};
    struct report report;
    const char *value;
    struct job job;

    for (size_t i = 0; i < ARRAY_SIZE(nodes); i++)
        nodes[i].down = waiting.offline && strstr(waiting.offline, nodes[i].name);
    cluster = cluster_of(nodes, ARRAY_SIZE(nodes), (struct partition){0});
    for (size_t i = 0; i < ARRAY_SIZE(infos); i++)
        infos[i] = (slurm_job_info_t){.priority = 1,
                                      .partition = "batch",
                                      .exc_nodes = (char *)waiting.excluded[i],
                                      .state_reason = waiting.reasons[i],
                                      .eligible_time = waiting.begin,
                                      .start_time = waiting.starts[i]};
    infos[0].admin_comment = pool_printf(&pool,
                                         "nodespec={\"v\":1,\"server\":\"head\",\"queue\":"
                                         "\"batch\",\"resources\":{\"nodes\":\"%s\"},"
                                         "\"components\":[{\"units\":4,\"cpus\":1,\"ranks\":1}]%s}",
                                         waiting.nodes ? waiting.nodes : "1:master+2:compute",
                                         waiting.more ? waiting.more : "");
    assert_ok(job_from_controller(&reader, &source, &pool, &job, &err));
    assert_ok(job_report(&job, &report, &err));
    value = report_find(&report, name, resource);
    job_reader_release(&reader);
    inventory_destroy(cluster);
    return value ? value : "none";
}

#define BUSY "Not enough of the right type of nodes are available"
#define AWAY "Nodes that it needs are offline or down: "
#define DIVIDED ",\"divides_exclusions\":1"

static const struct {
    struct waiting waiting;
    const char *comment;
} comments[] = {
    {{.reasons = {WAIT_NO_REASON, WAIT_RESOURCES}}, BUSY},
    {{.reasons = {WAIT_PRIORITY, WAIT_RESOURCES}}, BUSY},
    {{.reasons = {WAIT_RESOURCES, WAIT_ASSOC_MAX_JOBS}, .offline = "m1"},
     "It would exceed a limit of its user or account (Slurm: AssocMaxJobsLimit)"},
    {{.reasons = {WAIT_RESOURCES}, .more = ",\"parked_at\":5,\"limit\":\"QOSGrpCpuLimit\""},
     "It would exceed a limit of its quality of service (Slurm: QOSGrpCpuLimit)"},
    {{.reasons = {WAIT_TIME}, .begin = GATE, .more = ",\"gate\":1000020"},
     "The scheduler has not looked at the job yet"},
    {{.reasons = {WAIT_TIME}, .begin = GATE + 1, .more = ",\"gate\":1000020"},
     "Waiting for its start time"},
    {{.offline = "m1 c1"}, AWAY "m1"},
    {{.offline = "c1 c2"}, AWAY "c[1-2]"},
    {{.reasons = {WAIT_RESOURCES}, .offline = "c3"}, BUSY "; offline or down: c3"},
    {{.reasons = {WAIT_RESOURCES}, .nodes = "2:compute", .offline = "m1"}, BUSY},
    {{.nodes = "c2+m1", .offline = "c1 c2"}, AWAY "c2"},
    {{.nodes = "2:compute+1:ppn=3", .offline = "c3"}, AWAY "c3"},
    {{.reasons = {WAIT_RESOURCES}, .offline = "c3", .excluded = {"c3", "c3"}}, BUSY},
    {{.offline = "c3", .excluded = {"c1", "c1"}}, AWAY "c3"},
    {{.offline = "c1 c2 c3", .excluded = {"c2", "c2"}}, AWAY "c1,c3"},
    {{.reasons = {WAIT_RESOURCES}, .offline = "c3", .excluded = {"c3", "c2"}, .more = DIVIDED},
     BUSY "; offline or down: c3"},
    {{.reasons = {WAIT_RESOURCES}, .offline = "c3", .excluded = {",,c1", ",,c1"}, .more = DIVIDED},
     BUSY "; offline or down: c3"},
};

START_TEST(the_comment_gives_the_cause)
{
    ck_assert_str_eq(field_of(comments[_i].waiting, "comment", NULL),
                     pool_printf(&pool, "Not Running: %s", comments[_i].comment));
}
END_TEST

START_TEST(no_node_is_blamed_for_a_job_from_the_database)
{
    struct node_facts node = {.name = "c1", .cpus = 4, .down = true};
    struct job_reader reader = {.default_server = server};
    const char *record = "nodespec={\"v\":1,\"server\":\"head\",\"queue\":\"batch\","
                         "\"resources\":{\"nodes\":\"1\"},"
                         "\"components\":[{\"units\":1,\"cpus\":1,\"ranks\":1}]}";
    struct database_row row = {
        .id.number = 7, .text[ROW_PARTITION] = "batch", .text[ROW_ADMIN_COMMENT] = record};
    struct past_job past = {row.id, &row, 1};
    struct job job;

    cluster = cluster_of(&node, 1, (struct partition){0});
    assert_ok(job_from_database(&reader, &past, &pool, &job, &err));
    ck_assert_ptr_nonnull(job_record(&job));
    ck_assert_ptr_null(job_offline_nodes(&job, cluster).hosts);
    job_reader_release(&reader);
    inventory_destroy(cluster);
}
END_TEST

START_TEST(the_gate_does_not_show)
{
    struct waiting gated = {.begin = GATE, .starts = {GATE, GATE}, .more = ",\"gate\":1000020"};

    ck_assert_str_eq(field_of(gated, "job_state", NULL), "Q");
    ck_assert_str_eq(field_of(gated, "Execution_Time", NULL), "none");
    ck_assert_str_eq(field_of(gated, "estimated", "start_time"), "none");
}
END_TEST

START_TEST(a_job_starts_with_its_last_component)
{
    struct waiting planned = {.starts = {NOW, NOW + 5}}, half_planned = {.starts = {NOW, 0}};

    ck_assert_str_eq(field_of(planned, "estimated", "start_time"), "1000005");
    ck_assert_str_eq(field_of(half_planned, "estimated", "start_time"), "none");
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, the_comment_gives_the_cause, comments);
    tcase_add_test(tests, no_node_is_blamed_for_a_job_from_the_database);
    tcase_add_test(tests, the_gate_does_not_show);
    tcase_add_test(tests, a_job_starts_with_its_last_component);
}
