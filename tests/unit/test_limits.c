/* The planner under the limits of QOS, associations, reservations and the scheduler. */
#include "lib/slurm/reservation.h"
#include "tests/unit/cluster.h"
#include "tests/unit/unit.h"

#define LIMITS(...)                                                                                \
    {                                                                                              \
        (const struct limit[]){__VA_ARGS__}, ARRAY_SIZE(((const struct limit[]){__VA_ARGS__}))     \
    }
#define CPU_MINUTES(most) LIMITS({LIMIT_GRP_TRES_RUN_MINUTES, "cpu", most})
#define ONE_JOB LIMITS({LIMIT_JOBS_PER_USER, NULL, 1})
#define UNLIKE "nodes=1:master+2:compute:ppn=2"
#define ALIKE "nodes=1:master:ppn=2+2:compute:ppn=2"

/* Such as "2 components", "counted" or "1 component in lab". */
static const char *describe(const struct plan *plan)
{
    const char *form =
        plan->count == 1 ? "1 component" : pool_printf(&pool, "%zu components", plan->count);

    if (plan->is_counted)
        form = "counted";
    return plan->magnet ? pool_printf(&pool, "%s in %s", form, plan->magnet) : form;
}

static void assert_outcome(const struct inventory *inventory, const char *list,
                           struct request request, struct plan_rules rules, const char *expected)
{
    struct plan plan;

    rules.checks = CHECK_ALL;
    rules.owner.user = "alice";
    if (plan_list(inventory, list, request, rules, &plan) == 0) {
        ck_assert_str_eq(describe(&plan), expected);
    } else {
        ck_assert_msg(strlen(expected) > strlen("2 components in lab"), "refused: %s", err.text);
        assert_contains(err.text, expected);
        ck_assert_int_eq(err.status, STATUS_EXCEEDS);
    }
}

/* alice is in the account lab, which is below science. Her QOS is normal, and the partition's own.
 */
static const struct limit_case {
    const char *list, *outcome; /* the plan, or part of the refusal */
    struct qos normal, own;
    struct limits user, science;
    struct partition partition;
    struct request request;
    const char *lone_option;
    uint32_t max_components;
} limit_cases[] = {
    {.list = ALIKE, .outcome = "2 components"},
    {.list = ALIKE, .outcome = "counted", .normal.limits = ONE_JOB},
    {.list = UNLIKE,
     .outcome = "under the limit MaxJobsPerUser=1 of QOS normal",
     .normal.limits = ONE_JOB},
    {.list = UNLIKE,
     .outcome = "2 components",
     .normal.limits = LIMITS({LIMIT_JOBS_PER_USER, NULL, 2})},
    {.list = UNLIKE, .outcome = "the limit MaxJobsPerUser=1 of QOS own", .own.limits = ONE_JOB},
    {.list = UNLIKE, .outcome = "MaxJobs=1 of user alice in account lab", .user = ONE_JOB},
    {.list = UNLIKE,
     .outcome = "GrpJobs=1 of account science",
     .science = LIMITS({LIMIT_GRP_JOBS, NULL, 1})},
    {.list = UNLIKE, .outcome = "2 components", .science = ONE_JOB},
    {.list = UNLIKE,
     .outcome = "MaxSubmitJobsPerUser=1 of QOS",
     .normal.limits = LIMITS({LIMIT_SUBMIT_JOBS_PER_USER, NULL, 1})},
    {"nodes=1:master+1:mem:ppn=2+1:compute:ppn=3+1:mem:ppn=2", "3 components",
     .normal.limits = LIMITS({LIMIT_JOBS_PER_USER, NULL, 3})},
    {.list = "nodes=1",
     .outcome = "over the limit MaxJobs=0 of user alice",
     .user = LIMITS({LIMIT_JOBS_PER_USER, NULL, 0})},
    {.list = UNLIKE,
     .outcome = "2 components",
     .normal.limits = LIMITS({LIMIT_TRES_PER_USER, "license/job", 1})},

    /* The first source that sets a limit decides. */
    {.list = UNLIKE,
     .outcome = "2 components",
     .own.limits = LIMITS({LIMIT_JOBS_PER_USER, NULL, 2}),
     .normal.limits = ONE_JOB},
    {.list = UNLIKE,
     .outcome = "MaxJobsPerUser=1 of QOS normal",
     .own.limits = LIMITS({LIMIT_JOBS_PER_USER, NULL, 2}),
     .normal = {.limits = ONE_JOB, .overrides_partition_qos = true}},
    {.list = UNLIKE,
     .outcome = "2 components",
     .normal.limits = LIMITS({LIMIT_JOBS_PER_ACCOUNT, NULL, 9}),
     .user = ONE_JOB},

    {UNLIKE, "needs 5 CPUs, which is over the limit MaxTRESPerUser=cpu=4 of QOS normal",
     .normal.limits = LIMITS({LIMIT_TRES_PER_USER, "cpu", 4})},
    {.list = UNLIKE,
     .outcome = "2 components",
     .normal.limits = LIMITS({LIMIT_TRES_PER_USER, "cpu", 5})},
    {.list = "nodes=1:mem#excl",
     .outcome = "needs 8 CPUs, which is over",
     .user = LIMITS({LIMIT_TRES_PER_JOB, "cpu", 4})},
    {.list = "nodes=2:ppn=4",
     .outcome = "1 component",
     .user = LIMITS({LIMIT_TRES_PER_JOB, "cpu", 4}),
     .normal.limit_factor = 2},
    {.list = "procs=9",
     .outcome = "needs 2 nodes, which is over the limit",
     .user = LIMITS({LIMIT_TRES_PER_JOB, "node", 1})},
    {.list = "procs=8", .outcome = "1 component", .user = LIMITS({LIMIT_TRES_PER_JOB, "node", 1})},
    {"nodes=2:gpus=2",
     "needs 4 GPUs, which is over the limit GrpTRES=gres/gpu=3 of account science",
     .science = LIMITS({LIMIT_GRP_TRES, "gres/gpu", 3})},
    {"nodes=2,mem=4gb", "2048 MB on one node, which is over the limit MaxTRESPerNode=mem=2000M",
     .normal.limits = LIMITS({LIMIT_TRES_PER_NODE, "mem", 2000})},
    {"procs=2", "1 component", .normal.limits = LIMITS({LIMIT_TRES_PER_NODE, "cpu", 2})},
    {"procs=11", "2 components", .normal.limits = LIMITS({LIMIT_TRES_PER_NODE, "cpu", 2})},
    {"procs=11,pmem=500mb", "2 components", .user = LIMITS({LIMIT_TRES_PER_NODE, "mem", 1400})},
    {"procs=11", "under the limit MaxTRESPerNode its slots do not divide evenly",
     .normal.limits = LIMITS({LIMIT_TRES_PER_NODE, "cpu", 2}), .request.array_size = 2},
    {"procs=20", "under the limit MaxTRESPerNode=cpu=1 of QOS normal",
     .normal.limits = LIMITS({LIMIT_TRES_PER_NODE, "cpu", 1})},
    {"procs=4,pmem=500mb", "500 MB on one node, which is over the limit",
     .user = LIMITS({LIMIT_TRES_PER_NODE, "mem", 400})},
    {.list = "software=ansys:3",
     .outcome = "needs 3 licences, which is over",
     .normal.limits = LIMITS({LIMIT_TRES_PER_USER, "license/ansys", 2})},
    {.list = "nodes=1",
     .outcome = "1 component",
     .normal.limits = LIMITS({LIMIT_TRES_PER_USER, "billing", 0})},
    {"procs=4,walltime=1:00:00", "needs 4 CPUs for 60 minutes, which is over",
     .normal.limits = LIMITS({LIMIT_TRES_MINUTES_PER_JOB, "cpu", 239})},
    {"procs=4", "needs 4 CPUs for ever (it names no walltime), which is over",
     .user = CPU_MINUTES(239)},
    {"procs=4", "needs 4 CPUs for 60 minutes (it names no walltime)", .user = CPU_MINUTES(239),
     .partition.max_seconds = 3600},
    {"procs=4", "1 component", .user = CPU_MINUTES(240), .partition.max_seconds = 3600},
    {"procs=4", "1 component", .user = CPU_MINUTES(239), .own.denies_on_limit = true},
    {"procs=4", "needs 4 CPUs for 60 minutes (it names no walltime)", .user = CPU_MINUTES(239),
     .own.denies_on_limit = true, .partition.default_seconds = 3600},
    {UNLIKE, "for ever (it names no walltime)", .user = CPU_MINUTES(239),
     .own.denies_on_limit = true},
    {"walltime=10:01", "needs 00:10:01, which is over the limit MaxWall=00:10:00 of user alice",
     .user = LIMITS({LIMIT_WALL, NULL, 10})},
    {"nodes=1", "needs 0 GPUs, which is under the limit MinTRESPerJob=gres/gpu=1",
     .own.limits = LIMITS({LIMIT_MIN_TRES, "gres/gpu", 1})},
    {.list = ALIKE, .outcome = "counted", .own.limits = LIMITS({LIMIT_MIN_TRES, "cpu", 4})},

    {.list = "walltime=2:00",
     .outcome = "is over the 00:01:00 that partition",
     .partition.max_seconds = 60},
    {.list = "walltime=2:00",
     .outcome = "1 component",
     .partition.max_seconds = 60,
     .normal.passes_max_time = true},
    {.list = "nodes=3",
     .outcome = "1 component",
     .partition.max_nodes = 2,
     .normal.passes_max_nodes = true},
    {.list = "nodes=1",
     .outcome = "1 component",
     .partition.min_nodes = 2,
     .normal.passes_min_nodes = true},

    {.list = ALIKE, .outcome = "counted", .max_components = 1},
    {.list = UNLIKE, .outcome = "under the limit bf_max_job_user", .max_components = 1},
    {.list = ALIKE, .outcome = "counted", .lone_option = "--time-min"},
    {.list = UNLIKE,
     .outcome = "with --time-min this must be one Slurm job",
     .lone_option = "--time-min"},
    {.list = ALIKE, .outcome = "counted", .request.attributes.text[ATTR_FAULT_TOLERANT] = "True"},
    {.list = UNLIKE,
     .outcome = "-f: Slurm ends a job with a part of one node",
     .request.attributes.text[ATTR_FAULT_TOLERANT] = "True"},
    {.list = "nodes=2:mem+2:compute:ppn=2",
     .outcome = "2 components",
     .request.attributes.text[ATTR_FAULT_TOLERANT] = "True"},
    {.list = "select=8:ncpus=3",
     .outcome = "does not count memory by CPU here",
     .request.array_size = 2},
};

START_TEST(job_starts_or_the_limit_is_named)
{
    const struct limit_case *test = &limit_cases[_i];
    struct qos qos[] = {test->normal, test->own};
    const struct association science = {.account = "science", .limits = test->science};
    const struct association lab = {.account = "lab", .parent = &science};
    const struct association alice = {.user = "alice",
                                      .account = "lab",
                                      .is_default = true,
                                      .default_qos = "normal",
                                      .parent = &lab,
                                      .limits = test->user};
    const struct association *users[] = {&alice};
    struct inventory *inventory = usual_cluster(test->partition);

    qos[0].name = "normal";
    qos[1].name = inventory->partitions->qos = "own";
    inventory->accounting = (struct accounting){.enforces_limits = true,
                                                .qos = qos,
                                                .qos_count = 2,
                                                .by_user = users,
                                                .by_uid = users,
                                                .association_count = 1};
    inventory->max_components = test->max_components;
    inventory->max_components_cause = "bf_max_job_user=1";
    assert_outcome(inventory, test->list, test->request,
                   (struct plan_rules){.lone_option = test->lone_option}, test->outcome);
    inventory_destroy(inventory);
}
END_TEST

START_TEST(association_is_found_as_slurm_finds_it)
{
    const struct association all[] = {
        {.user = "bob", .uid = 1, .account = "lab", .is_default = true},
        {.user = "alice", .uid = 2, .account = "lab", .is_default = true},
        {.user = "alice", .uid = 2, .account = "lab", .is_default = true, .partition = "gpu"},
        {.user = "alice", .uid = 2, .account = "bio"},
    };
    const struct association *by_user[] = {all, all + 1, all + 2, all + 3};
    const struct association *by_uid[] = {all + 3, all + 2, all + 1, all};
    struct accounting accounting = {.by_user = by_user, .by_uid = by_uid, .association_count = 4};

    accounting_sort(&accounting);
    ck_assert_ptr_eq(accounting_association(&accounting, "alice", NULL, "batch"), &all[1]);
    ck_assert_ptr_eq(accounting_association(&accounting, "alice", NULL, "gpu"), &all[2]);
    ck_assert_ptr_eq(accounting_association(&accounting, "alice", "BIO", "gpu"), &all[3]);
    ck_assert_ptr_null(accounting_association(&accounting, "bob", "bio", "batch"));
    ck_assert_ptr_null(accounting_association(&accounting, "carol", NULL, "batch"));
    ck_assert_str_eq(accounting_user_name(&accounting, 1), "bob");
    ck_assert_ptr_null(accounting_user_name(&accounting, 3));
}
END_TEST

#define FOR_GOOD .is_open = true, .is_lasting = true
#define MAGNET .is_open = true, .is_magnetic = true

/* The reservation lab has m1, c1 and c2. c3 is outside it. */
static const struct {
    const char *list, *outcome;
    struct reservation_terms terms;
} reservation_cases[] = {
    {"nodes=1:master", "1 component", {.users = "bob", .is_open = true}},
    {"nodes=1:master", "reserved, with no end, for reservation lab", {.users = "bob", FOR_GOOD}},
    {"nodes=2:compute", "reserved, with no end, for reservation lab", {.users = "bob", FOR_GOOD}},
    {"nodes=c1", "reserved, with no end, for reservation lab", {.users = "bob", FOR_GOOD}},
    {"procs=5", "reserved, with no end, for reservation lab", {.users = "bob", FOR_GOOD}},
    {"nodes=1:compute", "1 component", {.users = "bob", FOR_GOOD}},
    {"nodes=1:ppn=5", "needs 5 CPUs on one node", {.users = "bob", FOR_GOOD}},
    {"nodes=1:master:ppn=3", "needs 3 CPUs on one node", {.users = "bob", FOR_GOOD}},
    {"nodes=4:compute", "but only 3 match in partition batch", {.users = "bob", FOR_GOOD}},
    {"nodes=1:master", "keep to its nodes and add -l advres=lab", {.users = "alice", FOR_GOOD}},
    {"nodes=1:master,advres=lab", "1 component", {.users = "alice", FOR_GOOD}},
    {"nodes=1:master,walltime=1:00:00", "1 component", {FOR_GOOD, .longest_gap = 3600}},
    {"nodes=1:master,walltime=1:00:01",
     "never leaves free for more than 01:00:00",
     {FOR_GOOD, .longest_gap = 3600}},
    {"advres=lab,walltime=2:00",
     "over the 00:01:00 that reservation lab has left",
     {.longest_job = 60}},
    {"advres=lab", "1 component", {.longest_job = 60}},
    {"advres=lab,nodes=3:compute",
     "only 2 match in partition batch and reservation lab",
     {.is_open = true}},
    {"advres=lab,nodes=3:compute", "1 component", {FOR_GOOD, .any_nodes = true}},

    {UNLIKE, "2 components in lab", {.users = "bob,alice", MAGNET}},
    {UNLIKE, "2 components in lab", {.users = "-bob", MAGNET}},
    {UNLIKE, "2 components", {.users = "-alice", MAGNET}},
    {UNLIKE, "2 components in lab", {.groups = "staff", MAGNET}},
    {UNLIKE, "2 components", {.groups = "students", MAGNET}},
    {UNLIKE, "2 components in lab", {.accounts = "bio", MAGNET}},
    {UNLIKE, "2 components", {.users = "alice", .accounts = "chem", MAGNET}},
    {UNLIKE, "2 components", {.users = "alice", .is_magnetic = true}},
    {UNLIKE ",walltime=2:00", "2 components", {.users = "alice", MAGNET, .longest_job = 60}},
    {"nodes=1:master+3:compute:ppn=2", "2 components", {.users = "alice", MAGNET}},
    {"nodes=1:master", "1 component", {.users = "alice", MAGNET}},
    {"nodes=1:master", "1 component in lab", {.users = "alice", MAGNET, .is_lasting = true}},
};

START_TEST(job_gets_its_nodes_or_the_reservation_is_named)
{
    static const struct node_facts nodes[] = {
        {.name = "c1", .features = "compute", .cpus = 4},
        {.name = "c2", .features = "compute", .cpus = 4},
        {.name = "m1", .features = "master", .cpus = 2},
        {.name = "c3", .features = "compute", .cpus = 4},
    };
    static const uint32_t members[] = {0, 1, 2, 3};
    const struct partition places[] = {
        {.name = "batch", .nodes = members, .node_count = 4},
        {.name = "lab",
         .is_reservation = true,
         .terms = reservation_cases[_i].terms,
         .nodes = members,
         .node_count = 3},
    };
    struct inventory *inventory =
        inventory_create(&(struct cluster_facts){"head", nodes, 4, places, 2}, &err);
    struct plan_rules rules = {.owner.account = "bio"};

    assert_ok(words_add(&rules.owner.groups, &pool, "staff"));
    assert_outcome(inventory, reservation_cases[_i].list, (struct request){0}, rules,
                   reservation_cases[_i].outcome);
    inventory_destroy(inventory);
}
END_TEST

#define DAY 86400

/* Times are from now. */
static const struct {
    uint64_t flags;
    time_t start, end;
    bool is_lasting;
    uint64_t longest_gap, longest_job;
} calendars[] = {
    {0, -60, 600, false, 0, 600},
    {0, 60, 600, false, 60, 540},
    {RESERVE_FLAG_FLEX, -60, 600, false, 0, 0},
    {0, -DAY, 364L * DAY, true, 0, 0},
    {0, DAY, 366L * DAY, true, DAY, 0},
    {RESERVE_FLAG_MAINT, 0, 365L * DAY, false, 0, 0},
    {RESERVE_FLAG_DAILY, -3000, 600, true, DAY - 3600, 3600},
    {RESERVE_FLAG_WEEKDAY, 0, DAY, true, 2L * DAY, DAY},
    {RESERVE_FLAG_TIME_FLOAT, 600, 1200, true, 600, 600},
};

START_TEST(reservation_is_read_from_its_calendar)
{
    const time_t now = 1700000000;
    const reserve_info_t info = {.flags = calendars[_i].flags,
                                 .start_time = now + calendars[_i].start,
                                 .end_time = now + calendars[_i].end};
    struct reservation_terms terms = reservation_terms_of(&info, 0, now);

    ck_assert(terms.is_lasting == calendars[_i].is_lasting);
    ck_assert_uint_eq(terms.longest_gap, calendars[_i].longest_gap);
    ck_assert_uint_eq(terms.longest_job, calendars[_i].longest_job);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, job_starts_or_the_limit_is_named, limit_cases);
    tcase_add_test(tests, association_is_found_as_slurm_finds_it);
    add_table_test(tests, job_gets_its_nodes_or_the_reservation_is_named, reservation_cases);
    add_table_test(tests, reservation_is_read_from_its_calendar, calendars);
}
