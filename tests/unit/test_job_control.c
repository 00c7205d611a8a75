/* Choosing jobs, and what would be asked of Slurm to change them. Nothing is sent. */
#include "tests/unit/unit.h"

#include "lib/jobs/filter.h"
#include "lib/jobs/job_control.h"
#include "lib/jobs/job_holds.h"

#include <signal.h>

#define RUNS .job_state = JOB_RUNNING, .priority = 1, .nodes = "c1", .batch_flag = 1
#define WAITS .job_state = JOB_PENDING, .priority = 1, .batch_flag = 1
#define ENDED .job_state = JOB_COMPLETE, .priority = 1, .nodes = "c1", .batch_flag = 1
#define HELD .job_state = JOB_PENDING, .state_reason = WAIT_HELD_USER, .batch_flag = 1

static const char *server(void)
{
    return "head";
}

/* The requests, as in "operator kill:7"; or the error. */
static const char *planned(struct job_action action, const struct slurm_job *source)
{
    static const char *const kinds[] = {"update", "kill", "signal", "suspend", "resume", "requeue"};
    struct job_reader reader = {.default_server = server};
    struct job_change change = {0};
    struct builder text = {0};
    int result = job_action_plan(&action, &reader, source, &pool, &change, &err);

    job_reader_release(&reader);
    if (result < 0)
        return pool_printf(&pool, "%d %s", err.status, err.text);
    if (change.operator_check)
        builder_join(&text, " ", "operator");
    for (const struct job_request *request = change.first; request; request = request->next) {
        builder_join(&text, " ", kinds[request->kind]);
        builder_join(&text, ":", request->slurm_id);
    }
    return builder_finish(&text, &pool);
}

enum verb { DELETE, TERM, SUSPEND, RERUN, HOLD, SYSTEM_HOLD, RELEASE };

static struct job_action action_for(enum verb verb)
{
    static const int term = SIGTERM, suspend = SIGNAL_SUSPEND;
    static const unsigned user = HOLD_USER, system = HOLD_SYSTEM;
    const struct job_action actions[] = {
        job_action_delete(),       job_action_signal(&term), job_action_signal(&suspend),
        job_action_rerun(),        job_action_hold(&user),   job_action_hold(&system),
        job_action_release(&user),
    };

    return actions[verb];
}

static const struct {
    enum verb verb;
    slurm_job_info_t info;
    const char *requests;
} changes[] = {
    {DELETE, {WAITS}, "kill:7"},
    {DELETE, {ENDED}, "170 " BAD_STATE "it has already ended"},
    {TERM, {RUNS}, "signal:7"},
    {TERM, {WAITS}, "170 " BAD_STATE "it has not started"},
    {SUSPEND, {RUNS}, "operator suspend:7"},
    {RERUN, {RUNS, .requeue = 1}, "operator requeue:7"},
    {RERUN, {RUNS}, "192 job is not rerunnable; delete it and submit it again"},
    {HOLD, {WAITS}, "update:7"},
    {SYSTEM_HOLD, {WAITS}, "operator update:7"},
    {RELEASE, {HELD}, "update:7"},
    {RELEASE, {WAITS}, "70 it has no such hold, so there is nothing to release"},
};

START_TEST(a_change_is_worked_out)
{
    slurm_job_info_t info = changes[_i].info, *records[] = {&info};
    struct slurm_job source = {.id.number = 7, .records = records, .record_count = 1};

    info.job_id = 7;
    ck_assert_str_eq(planned(action_for(changes[_i].verb), &source), changes[_i].requests);
}
END_TEST

/* Element 1 has ended, 2 runs, 3 waits, and 4 runs but is not rerunnable. */
static const struct {
    enum verb verb;
    const char *indexes, *requests;
} array_changes[] = {
    {DELETE, NULL, "kill:7"},
    {DELETE, "1-3", "kill:7_2 kill:7_3"},
    {DELETE, "1", "170 " BAD_STATE "it has already ended"},
    {DELETE, "9", "153 it has no such elements; see qstat -t"},
    {TERM, NULL, "signal:7_2 signal:7_4"},
    {SUSPEND, NULL, "operator suspend:7_2 suspend:7_4"},
    {RERUN, "1-3", "operator requeue:7_1 requeue:7_2"},
    {RERUN, NULL, "192 job is not rerunnable; delete it and submit it again"},
};

START_TEST(an_array_changes_whole_or_not_at_all)
{
    slurm_job_info_t infos[] = {{ENDED, .requeue = 1}, {RUNS, .requeue = 1}, {WAITS}, {RUNS}};
    slurm_job_info_t *records[ARRAY_SIZE(infos)];
    struct slurm_job source = {{7, JOBID_ARRAY, 0}, records, ARRAY_SIZE(records)};
    struct job_action action = action_for(array_changes[_i].verb);

    for (uint32_t i = 0; i < ARRAY_SIZE(infos); i++) {
        infos[i].job_id = 10 + i;
        infos[i].array_job_id = 7;
        infos[i].array_task_id = i + 1;
        records[i] = &infos[i];
    }
    if (array_changes[_i].indexes)
        assert_ok(array_parse(&pool, array_changes[_i].indexes, true, &action.indexes, &err));
    ck_assert_str_eq(planned(action, &source), array_changes[_i].requests);
}
END_TEST

static const struct {
    const char *name, *resource, *value;
    enum relation relation;
    bool taken;
} conditions[] = {
    {"User_List", NULL, "nobody,root@head", IS_EQ, true},
    {"User_List", NULL, "rooted", IS_EQ, false},
    {"job_state", NULL, "QH", IS_EQ, true},
    {"job_state", NULL, "H", IS_NE, false},
    {"queue", NULL, "long", IS_EQ, true},
    {"Job_Name", NULL, "7", IS_EQ, false},
    {"Job_Name", NULL, "10", IS_LT, true},
    {"Hold_Types", NULL, "u", IS_EQ, true},
    {"Hold_Types", NULL, "us", IS_EQ, false},
    {"Account_Name", NULL, "lab", IS_NE, true},
    {"Account_Name", NULL, "lab", IS_LT, false},
    {"Resource_List", "walltime", "59:00", IS_GT, true},
    {"Resource_List", "walltime", "1:00:00", IS_GT, false},
    {"Resource_List", "nodes", "2", IS_GE, true},
    {"Resource_List", "nodes", "2:ppn=2", IS_EQ, true},
};

START_TEST(a_filter_chooses)
{
    slurm_job_info_t info = {
        HELD,          .name = "007",        .partition = "short,long", .num_nodes = 2,
        .num_cpus = 4, .ntasks_per_node = 2, .time_limit = 60};
    slurm_job_info_t *records[] = {&info};
    struct slurm_job source = {.id.number = 7, .records = records, .record_count = 1};
    struct job_reader reader = {.default_server = server};
    struct filter filter = {0};
    struct job job;
    bool taken;

    assert_ok(filter_add(&filter, &pool, conditions[_i].name, conditions[_i].resource,
                         conditions[_i].relation, conditions[_i].value, &err));
    assert_ok(job_from_controller(&reader, &source, &pool, &job, &err));
    assert_ok(filter_test(&filter, &job, &taken, &err));
    ck_assert(taken == conditions[_i].taken);
    job_reader_release(&reader);
}
END_TEST

START_TEST(a_bad_condition_is_returned)
{
    struct filter filter = {0};

    ck_assert_int_eq(filter_add(&filter, &pool, "Resource_List", "mem", IS_GT, "lots", &err), -1);
    assert_contains(err.text, "lots");
    ck_assert_ptr_null(filter.first);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, a_change_is_worked_out, changes);
    add_table_test(tests, an_array_changes_whole_or_not_at_all, array_changes);
    add_table_test(tests, a_filter_chooses, conditions);
    tcase_add_test(tests, a_bad_condition_is_returned);
}
