/* Reading Torque's accounting logs, and the verdict on each of their jobs. */
#include "lib/oldsite/replay.h"
#include "tests/unit/cluster.h"
#include "tests/unit/site.h"

#define DAY "12/01/2026 09:00:00;"
#define END(id, fields) DAY "E;" id ".old;user=ann group=lab " fields " end=9 Exit_status=0\n"
#define START(id) DAY "S;" id ".old;user=ann queue=batch Resource_List.nodes=1\n"
#define ASKS(resources) END("1", "queue=batch " resources)
#define L "Resource_List."
#define GOOD ASKS(L "nodes=1")

static const char dump[] = "create queue kept enabled = True, started = True\n"
                           "set queue kept resources_default.ncpus = 2";
static const char lua[] = "queue 'any' { route = { 'small', 'wide' } }"
                          "queue 'small' { route_only = true, max = { procct = 2 } }"
                          "queue 'wide' { route_only = true, max = { walltime = 3600 } }"
                          "queue 'staff' { groups = 'staff' } queue 'lab' { groups = 'lab' }"
                          "queue 'plain' { disallowed_types = 'job_array' }"
                          "on_submit(function(job) if job.account == 'shut' then reject(job.name "
                          ".. ' of ' .. job.user .. ' is shut out') end end)";

static int look_up(struct pool *memory, const char *user, struct words *groups)
{
    return text_equal(user, "ann") ? words_add(groups, memory, "staff") : -1;
}

/* Such as "1 of 2, 0 damaged", and then each cause with its count; or the failure. */
static const char *replayed(const char *text, size_t length)
{
    struct inventory *inventory = usual_cluster((struct partition){0});
    struct replay replay = {
        .policy = make_policy(dump, lua), .inventory = inventory, .look_up = look_up};
    struct job_log log = {.stream = fmemopen((char *)text, length, "r")};
    struct builder result = {0};
    int status;

    ck_assert_msg(replay.policy, "%s", err.text);
    do
        status = replay_next(&replay, &log, "log", &err);
    while (status > 0);
    causes_sort(&replay.causes);
    builder_printf(&result, "%d of %d, %d damaged", (int)replay.accepted, (int)replay.jobs,
                   (int)replay.damaged);
    if (replay.damaged || status < 0)
        builder_printf(&result, " (%s)", status < 0 ? err.text : replay.first_damage.text);
    if (replay.causes.other_jobs)
        builder_printf(&result, ", %d others", (int)replay.causes.other_jobs);
    for (size_t i = 0; i < replay.causes.count; i++)
        builder_printf(&result, "|%d %s", (int)replay.causes.item[i]->jobs,
                       replay.causes.item[i]->why);
    fclose(log.stream);
    job_log_release(&log);
    policy_destroy(replay.policy);
    replay_release(&replay);
    inventory_destroy(inventory);
    return builder_finish(&result, &pool);
}

#define ACCEPTED "1 of 1, 0 damaged"
#define REFUSED "0 of 1, 0 damaged|1 "

/* The result starts with what is given here. */
static const struct {
    const char *log, *result;
} logs[] = {
    {GOOD, ACCEPTED},
    {DAY "Q;1.old;queue=batch\n" START("1") DAY "R;1.old;\n" START("1") GOOD, ACCEPTED},
    {START("1") START("2") GOOD, "2 of 2, 0 damaged"},
    {DAY "Q;1.old;queue=batch\n" DAY "D;1.old;requestor=ann@a\n" DAY "A;2.old;",
     "0 of 0, 0 damaged"},
    {END("1[]", "queue=batch") END("1[1]", "queue=batch") END("1[2]", "queue=batch"), "2 of 2, 0 "},

    /* However it was saved. */
    {"\xef\xbb\xbf" DAY "S;1.old;user=a\tqueue=batch \r\n\r\n" DAY
     "S;2.old;user=a queue=batch\r" DAY "S;3.old;user=a queue=batch",
     "3 of 3, 0 damaged"},
    {"\r\n\r\nx\r\n", "0 of 0, 1 damaged (log:3: it does not read"},
    {"\x1f\x8b\x08", "0 of 0, 0 damaged (is compressed; unpack it, or pipe it from zcat"},
    {"\xff\xfe"
     "1",
     "0 of 0, 0 damaged (is in UTF-16"},

    /* Damage. */
    {GOOD DAY "E;2.old;user=ann queue=batch ctime=1 " L "nodes=1",
     "1 of 1, 1 damaged (log:2: it is cut short)"},
    {DAY "E;2.old;user=ann queue=ba" GOOD GOOD, "1 of 1, 1 damaged (log:1: it holds pieces of two"},
    {DAY "E;2.old;group=lab\n" DAY "E;2\n" DAY "E\n", "0 of 0, 3 damaged (log:1: it names no user"},

    /* What the old server added. */
    {ASKS(L "ncpus=1 " L "neednodes=c1+c2 " L "nodect=2 " L "nodes=2:ppn=4 " L "procct=8"),
     ACCEPTED},
    {ASKS(L "nodes=1:ppn=1 " L "procs=8"), ACCEPTED},
    {ASKS(L "nodes=1 " L "ncpus=99"), REFUSED "ncpus"},
    {ASKS(L "nodes=2:ppn=2 " L "ncpus=2"), REFUSED "nodes: ncpus asks for slots too"},
    {END("1", "queue=kept " L "nodes=2:ppn=2 " L "ncpus=2"), ACCEPTED},
    {ASKS(L "mpiprocs=4 " L "ncpus=4 " L "nodes=2:ppn=2 " L "select=2:ncpus=2:mpiprocs=2"),
     ACCEPTED},
    {ASKS(L "opsys=sl5"), REFUSED "opsys"},
    {ASKS("Resource_Request_2.0=-L tasks=2:lprocs=2"), REFUSED "-L"},

    /* Queues and owners. */
    {END("1", "queue=small " L "nodes=1:ppn=4"), ACCEPTED},
    {END("1", "queue=wide " L "nodes=1:ppn=4 " L "walltime=2:00:00"),
     REFUSED "queue any: no destination"},
    {END("1", "queue=gone"), REFUSED "queue gone: Unknown queue"},
    {END("1[4]", "queue=plain"), REFUSED "queue plain: takes no array jobs"},
    {END("1", "queue=staff") END("2", "queue=lab"), "2 of 2, 0 damaged"},
    {DAY "E;1.old;user=bo group=lab queue=lab\n" DAY "E;2.old;user=bo group=lab queue=staff\n",
     "1 of 2, 0 damaged|1 queue staff: its lists"},

    /* Causes. */
    {ASKS(L "nodes=1:aged") ASKS(L "nodes=2:old") ASKS(L "nodes=1:old:ppn=2"),
     "0 of 3, 0 damaged|2 nodes: "},
    {DAY "E;1;user=a account=\"shut\" jobname=x queue=batch\n" DAY
         "E;2;user=b account=shut jobname=y queue=batch\n",
     "0 of 2, 0 damaged|2 x of a is shut out"},
};

START_TEST(log_is_replayed)
{
    const char *got = replayed(logs[_i].log, strlen(logs[_i].log));

    ck_assert_msg(text_after(got, logs[_i].result), "row %d gave %s", _i, got);
}
END_TEST

START_TEST(long_and_binary_lines_are_skipped)
{
    static const char binary[] = DAY "E;1;user=a\0 queue=batch\n" GOOD;
    const char *text = pool_printf(&pool, "%s%9000000d\r\n%s%s%s%3000000d\n%5000000d", GOOD, 0,
                                   GOOD, DAY, "E;1;user=a queue=batch exec_host=", 0, 0);

    ck_assert_str_eq(replayed(text, strlen(text)),
                     "3 of 3, 2 damaged (log:2: it is over the limit of 4 MB)");
    ck_assert_str_eq(replayed(binary, sizeof binary - 1),
                     "1 of 1, 1 damaged (log:1: it holds NUL bytes)");
}
END_TEST

START_TEST(many_jobs_run_at_once_and_causes_are_bounded)
{
    struct builder text = {0};

    for (int i = 0; i < 5000; i++)
        builder_printf(&text, DAY "S;%d.old;user=a queue=q%d\r\n", i, i % 1250);
    for (int i = 0; i < 5000; i++)
        builder_printf(&text, DAY "E;%d.old;user=a queue=batch\r\n", i);
    assert_contains(replayed(text.text, text.length),
                    "0 of 5000, 0 damaged, 1000 others|4 queue q0:");
    builder_discard(&text);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, log_is_replayed, logs);
    tcase_add_test(tests, long_and_binary_lines_are_skipped);
    tcase_add_test(tests, many_jobs_run_at_once_and_causes_are_bounded);
}
