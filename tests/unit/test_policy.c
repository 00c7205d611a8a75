#include "tests/unit/site.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPEN(name) "create queue " name " enabled = 1, started = 1;"
#define ROUTES                                                                                     \
    "queue 'r' { route = { 'short', 'long' } } queue 'long' { max = { walltime = '10:00:00' } }"
#define HOOK(body) "on_submit(function(job) " body " end)"

/* An outcome that starts with a digit is the start of a refusal. */
static const struct {
    const char *qmgr, *lua, *job, *outcome;
} cases[] = {
    {NULL, NULL, "", "batch@batch"},
    {NULL, NULL, "queue=debug", "debug@debug"},
    {NULL, NULL, "queue=debgu", "172 queue debgu: Unknown queue (did you mean debug?)"},
    {NULL, "server { default_queue = 'gone' }", "", "172 the server's default_queue: queue gone"},
    {NULL, "queue 'q' {}", "queue=q", "q@batch"},
    {NULL, "queue 'q' { partition = 'gone' }", "queue=q", "172 queue q: Slurm has no partition"},
    {NULL, "queue 'q' { account = 'lab' }", "queue=q partition=debug",
     "q@debug partition=debug account=lab"},
    {NULL, "queue 'q' { partition = 'batch' }", "queue=q partition=debug", "168 partition: debug"},
    {NULL, NULL, "partition=debgu", "168 partition: Slurm has none named debgu (did you mean"},
    {NULL, NULL, "workers=matlb", "168 workers: there is no profile matlb (did you mean matlab?)"},

    /* Defaults */
    {OPEN("q") "s q q resources_default.neednodes = 1:master:ppn=2+128:compute:ppn=2,"
               "resources_default.nodect = 129,"
               "resources_default.nodes = 1:master:ppn=2+128:compute:ppn=2; s s default_queue = q",
     NULL, "", "q@batch nodes=1:master:ppn=2+128:compute:ppn=2"},
    {OPEN("q") "s q q resources_default.neednodes = 2:big", NULL, "queue=q", "q@batch nodes=2:big"},
    {OPEN("q") "s q q resources_default.neednodes = ib:big", NULL, "queue=q procs=3",
     "q@batch procs=3 need=ib:big"},
    {OPEN("q") "s q q resources_default.nodes = 2:ppn=4, resources_default.ncpus = 1", NULL,
     "queue=q", "q@batch nodes=2:ppn=4"},
    {OPEN("q") "s q q resources_default.nodes = 2, resources_default.mem = 1gb",
     "queue 'q' { defaults = { procs = 3 } }", "queue=q", "q@batch procs=3 mem=1gb"},
    {NULL, "queue 'batch' { defaults = { nodes = 2, walltime = 60 } }", "procs=3",
     "batch@batch procs=3 walltime=00:01:00"},
    {NULL,
     "queue 'batch' { defaults = { procs = 2 } } server { defaults = { nodes = 3, cput = 1 } }", "",
     "batch@batch procs=2 cput=00:00:01"},
    {NULL, "server { defaults = { mem = '1gb' } }", "pmem=3gb", "batch@batch pmem=3gb"},
    {NULL, "server { defaults = { tpn = 2 } }", "nodes=1", "batch@batch nodes=1"},

    /* Limits */
    {NULL, "server { defaults = { walltime = 0 } }", "", "batch@batch"},
    {NULL, "server { max = { walltime = 60 } }", "walltime=60", "batch@batch walltime=00:01:00"},
    {NULL, "server { max = { walltime = 60 } }", "walltime=61",
     "190 walltime: 00:01:01 requested, but the maximum of queue batch is 00:01:00"},
    {NULL, "server { max = { walltime = 3600 } }", "", "batch@batch walltime=01:00:00"},
    {NULL, "server { max = { walltime = 3600 } }", "queue=debug", "debug@debug"},
    {NULL, "server { max = { cput = 1 } } queue 'batch' { max = { cput = 9 } }", "cput=9",
     "batch@batch cput=00:00:09"},
    {NULL, "server { defaults = { cput = 9 } } queue 'batch' { max = { cput = 5 } }", "",
     "batch@batch cput=00:00:05"},
    {NULL, "server { min = { mem = '100mb' } }", "mem=99mb",
     "190 mem: 99mb requested, but the minimum"},
    {NULL, "server { max = { nodect = 2 } }", "nodes=1:a+2:b", "190 nodect (nodes in all): 3"},
    {NULL, "server { max = { procct = 8 } }", "nodes=2:ppn=4+1", "190 procct (slots in all): 9"},
    {NULL, "server { min = { nodect = 2 } }", "procs=8", "batch@batch procs=8"},
    {NULL, "server { max = { ncpus = 7 } }", "select=2:ncpus=4", "190 ncpus: 8 requested"},
    {NULL, "server { max = { mem = '3gb' } }", "select=2:mem=2gb", "190 mem: 4gb requested"},
    {NULL, "server { max = { gpus = 3 } }", "nodes=2:gpus=2", "190 gpus: 4 requested"},
    {NULL, "server { max_array_size = 2 }", "array=3", "235 queue batch: the array has 3 jobs"},

    /* Access */
    {"create queue q", NULL, "queue=q", "175 queue q: is not enabled"},
    {"create queue q enabled = true", NULL, "queue=q", "q@batch stopped"},
    {OPEN("q") "s q q acl_users = bob", NULL, "queue=q", "q@batch"},
    {OPEN("q") "s q q acl_users = bob,alice@h, acl_user_enable = t", NULL, "queue=q", "q@batch"},
    {NULL, "queue 'batch' { users = { 'alicea', 'alic' } }", "", "159 queue batch: its lists"},
    {NULL, "queue 'batch' { users = {} }", "", "159 queue batch"},
    {NULL, "server { users = { '*', '-bob' } }", "user=bob", "159 queue batch"},
    {NULL, "queue 'batch' { groups = 'staff' }", "", "batch@batch"},
    {NULL, "queue 'batch' { groups = 'staff', users = 'bob' }", "user=bob", "159 queue batch"},
    {NULL, "queue 'batch' { groups = 'staff', users = 'bob', users_or_groups = true }", "user=bob",
     "batch@batch"},
    {NULL, "queue 'batch' { disallowed_types = { 'job_array' } }", "array=2", "241 queue batch"},
    {NULL, "queue 'batch' { route_only = true }", "", "176 queue batch"},

    /* Routing */
    {NULL, ROUTES "queue 'short' { max = { walltime = 60 }, route_only = true }", "queue=r",
     "short@batch walltime=00:01:00 from=r"},
    {NULL, ROUTES "queue 'short' { max = { walltime = 60 }, defaults = { procs = 2 } }",
     "queue=r walltime=61", "long@batch walltime=00:01:01 from=r"},
    {NULL, ROUTES "queue 'short' { enabled = false }", "queue=r walltime=11:00:00",
     "193 queue r: no destination takes the job (queue short: is not enabled, so it takes no jobs "
     "/ walltime: 11:00:00"},
    {NULL, ROUTES "queue 'short' { route = { 'debug@head' } }", "queue=r", "debug@debug from=r"},
    {NULL, "queue 'r' { route = 'batch', started = false }", "queue=r", "r@batch stopped"},
    {NULL, "queue 'r' { route = 'debug', started = false } queue 'debug' { users = { 'bob' } }",
     "queue=r", "193 queue r: no destination takes the job"},

    /* Room. Where the job says "busy", batch holds five jobs, of which two are its owner's. */
    {NULL, "queue 'batch' { max_queuable = 6, max_user_queuable = 3 }", "busy=1", "batch@batch"},
    {NULL, "queue 'batch' { max_queuable = 5 }", "busy=1",
     "200 Maximum number of jobs already in queue: queue batch holds 5, and its max_queuable is 5"},
    {NULL, "queue 'batch' { max_user_queuable = 3 }", "busy=1 array=2",
     "228 Maximum number of jobs already in queue for user: queue batch holds 2 of yours"},
    {NULL, "queue 'batch' { max_queuable = 5, enabled = false }", "busy=1 queue=batch in=batch",
     "batch@batch"},
    {NULL, "server { max_user_queuable = 2 }", "busy=1 queue=debug",
     "228 Maximum number of jobs already in queue for user: you have 2"},
    {NULL, "server { max_user_queuable = 2 }", "busy=1 queue=debug in=batch", "debug@debug"},
    {NULL, "queue 'r' { route = { 'batch', 'debug' } } queue 'batch' { max_queuable = 5 }",
     "busy=1 queue=r", "debug@debug from=r"},
    {NULL, "queue 'r' { route = 'batch' } queue 'batch' { max_queuable = 5 }", "busy=1 queue=r",
     "r@batch stopped"},
    {NULL, "queue 'r' { route = 'batch' } queue 'batch' { max_queuable = 5 }", "queue=r array=6",
     "193 queue r: no destination takes the job (queue batch: the array has 6 jobs"},
    {"set server scheduling = False", NULL, "", "batch@batch stopped"},

    /* Hooks */
    {NULL, HOOK("job.resources.nodes = '2:big'"), "procs=3", "batch@batch nodes=2:big"},
    {NULL, HOOK("job.resources.procs = job.slots / 2"), "nodes=2:ppn=4", "batch@batch procs=4"},
    {NULL, HOOK("job.resources.mem = nil"), "mem=1gb", "batch@batch"},
    {NULL, "server { defaults = { mem = '1gb' } }" HOOK("job.resources.pmem = '2g'"), "",
     "batch@batch pmem=2gb"},
    {NULL, "server { max = { procs = 4 } }" HOOK("job.resources.procs = 5"), "", "190 procs: 5"},
    {NULL,
     "queue 'batch' { defaults = { procs = 2, cput = 1 } } queue 'q' { route_only = true, defaults "
     "= { nodes = 3 } }" HOOK("job.queue = 'q'"),
     "mem=1gb", "q@batch nodes=3 mem=1gb from=batch"},
    {NULL, "queue 'q' { users = 'bob' }" HOOK("job.queue = 'q'"), "",
     "159 the site's policy moved the job (nodespec.lua:1): queue q"},
    {NULL, HOOK("pcall(reject, 'no, ' .. job.user)") HOOK("error('not reached')"), "",
     "1 no, alice"},
    {NULL,
     HOOK("job.variables.A = 1 job.variables.A = job.variables.A + 1") HOOK("notify('a\\nb')"), "",
     "batch@batch set=A=2 notice=a?b"},
    {NULL, HOOK("for name, value in pairs(job.resources) do notify(name .. value) end"),
     "procs=2 mem=1gb", "batch@batch procs=2 mem=1gb notice=procs2 notice=mem1gb"},
    {NULL, HOOK("local c = job.chunks[2] notify(c.count .. c.ppn .. c.gpus .. c.properties[2])"),
     "nodes=1+2:a:b:ppn=3:gpus=4", "batch@batch nodes=1+2:a:b:ppn=3:gpus=4 notice=234b"},
};

START_TEST(job_gets_its_outcome)
{
    struct policy *policy = make_policy(cases[_i].qmgr, cases[_i].lua);
    const char *got, *wanted = cases[_i].outcome;

    ck_assert_msg(policy, "%s", err.text);
    got = outcome(policy, &pool, cases[_i].job);
    policy_destroy(policy);
    ck_assert_str_eq(strspn(wanted, TEXT_DIGITS) && text_after(got, wanted) ? wanted : got, wanted);
}
END_TEST

START_TEST(version_1_files_load)
{
    struct policy *policy = policy_load(fixture("policy-1"), NULL, &err);
    const struct plan_rules *rules;

    ck_assert_msg(policy, "%s", err.text);
    ck_assert_str_eq(
        outcome(policy, &pool, "walltime=60"),
        "short@batch procs=2 walltime=00:01:00 pmem=209715200b workers=solver from=route "
        "account=lab set=SEEN=alice alice - job short 2 2 1 0 - 60 notice=welcome");
    assert_contains(outcome(policy, &pool, "walltime=2:00:00"),
                    "wide@batch nodes=1:master:ppn=2+4:compute:ppn=2");
    assert_contains(outcome(policy, &pool, "queue=wide user=eve"), "159 queue wide");
    ck_assert_str_eq(policy_server(policy, "cluster"), "head.example.org");
    ck_assert_str_eq(pathmap_apply(policy_pathmap(policy), &pool, "H:\\x", "bob", &err),
                     "/home/bob/x");
    rules = &policy_queue(policy, "short")->rules;
    ck_assert(rules->prefer_single && rules->pack_nodes && rules->procs_per_node == 2);
    policy_destroy(policy);
}
END_TEST

START_TEST(native_jobs_get_their_partitions_profile)
{
    struct policy *policy =
        make_policy(NULL, "workers 'r' { threads = 3 }"
                          "queue 'stats' { partition = 'debug', defaults = { workers = 'r' } }");
    const char *json;

    assert_ok(policy_native_workers(policy, &pool, "debug", NULL, &json, &err));
    ck_assert_str_eq(json, "{\"threads\":3,\"name\":\"r\"}");
    assert_ok(policy_native_workers(policy, &pool, "debug", "julia", &json, &err));
    assert_contains(json, "JULIA_NUM_THREADS");
    assert_ok(policy_native_workers(policy, &pool, "batch", NULL, &json, &err));
    ck_assert_ptr_null(json);
    policy_destroy(policy);
}
END_TEST

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *content;
    size_t length;
    mode_t mode;
    const char *message;
} files[] = {
    {BYTES("\xef\xbb\xbfqueue 'q' {\r\n}\r\n"), 0644, NULL},
    {BYTES("\xff\xfeq\0u\0"), 0644, "save it as UTF-8"},
    {BYTES("\x1bLuaT"), 0644, "binary chunk"},
    {BYTES(""), 0646, "nodespec.lua: is writable by others"},
};

START_TEST(file_loads_or_is_refused)
{
    char folder[] = "/tmp/policy-test.XXXXXX";
    const char *path = pool_printf(&pool, "%s/" POLICY_LUA_FILE, mkdtemp(folder));
    int fd = creat(path, 0600);
    struct policy *policy = NULL;

    ck_assert(write(fd, files[_i].content, files[_i].length) >= 0 &&
              fchmod(fd, files[_i].mode) == 0);
    close(fd);
    if (policy_check_writers(folder, getuid(), &err) == 0)
        policy = policy_load(folder, NULL, &err);
    unlink(path);
    rmdir(folder);
    if (files[_i].message)
        assert_contains(policy ? "loaded" : err.text, files[_i].message);
    else
        ck_assert_msg(policy && policy_queue(policy, "q"), "%s", err.text);
    policy_destroy(policy);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, job_gets_its_outcome, cases);
    tcase_add_test(tests, version_1_files_load);
    tcase_add_test(tests, native_jobs_get_their_partitions_profile);
    add_table_test(tests, file_loads_or_is_refused, files);
}
