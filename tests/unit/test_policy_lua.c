#include "tests/unit/site.h"

#include <pthread.h>
#include <signal.h>

static const struct {
    const char *lua, *message;
} mistakes[] = {
    {"queue 'q' {", "nodespec.lua:1: unexpected symbol near <eof>"},
    {"\nqueue 'q' {\n  max = {},\n  defualts = {},\n}",
     "nodespec.lua:4: queue: defualts: unknown key (did you mean defaults?)"},
    {"queue 'q' { max = {\n waltime = 1 } }",
     "nodespec.lua:2: max: waltime: unknown resource (did you mean walltime?)"},
    {"pcall(queue 'q', { bad = 1 })", "bad: unknown key"},
    {"queue 'q' { defaults = { nodes = '2:ppn=two' } }", "nodespec.lua:1: defaults: nodes:"},
    {"queue 'q' { defaults = { nodes = 2, procs = 9 } }", "the two disagree"},
    {"queue 'q' { max = { qos = 'high' } }", "qos: has no amount"},
    {"queue 'q' { max = 4 }", "max: must be a table"},
    {"queue 'q' { 'short' }", "has a value with no key"},
    {"queue 'q' { users = { alice = true } }", "users: must be a list"},
    {"queue 'q' { users = 'alice,bob' }", "list each name apart"},
    {"queue 'q' { partition = false }", "partition: must be a string, not boolean"},
    {"queue 'q' { enabled = False }", "False: unknown name (did you mean false?)"},
    {"queue 'q' { place_procs = 0 }", "is not any, whole, or"},
    {"queue 'q' { layout = 'one' }", "is not auto or single"},
    {"queue 'q' { route = 'a', defaults = {} }", "a routing queue has none"},
    {"queue 'q' {}\nqueue 'q' {}", "nodespec.lua:2: queue \"q\": is already defined at line 1"},
    {"queue('q', {})", "write it as queue \"name\" { ... }"},
    {"queue 'a b' {}", "use letters"},
    {"qeueu 'q' {}", "did you mean queue?"},
    {"default_queue = 'q'", "write server {"},
    {"queue 'a' { route = 'b' } queue 'b' { route = { 'c', 'a' } }", "in a cycle"},
    {"for i = 1, 17 do queue('q' .. i) { route = 'q' .. i + 1 } end", "more than 16 queues"},
    {"queue 'q' { defaults = { workers = 'none' } }", "queue q: workers: there is no profile none"},
    {"workers 'w' { thread = 1 }", "workers \"w\": thread"},
    {"workers 'w' { variables = { A = {} } }", "A: must be a string"},
    {"windows { path = {} }", "did you mean paths?"},
    {"windows { variables = { 'A B' } }", "not the name of a variable"},
    {"on_submit 'x'", "on_submit(function(job)"},
    {"reject('x')", "there is no job here"},
};

START_TEST(mistake_is_named)
{
    ck_assert_ptr_null(make_policy(NULL, mistakes[_i].lua));
    assert_contains(err.text, mistakes[_i].message);
}
END_TEST

#define TIME "time limit"
#define MEMORY "memory limit"
#define LIAR                                                                                       \
    "setmetatable({}, { __len = function() return 1 << 30 end, __index = rawlen, __newindex = "    \
    "rawequal })"

struct fault {
    const char *lua, *message;
};

/* Each must end a load as well as a hook. Where either budget may run out first, it says "limit".
 */
static const struct fault runaways[] = {
    {"while true do end", TIME},
    {"::a:: goto a", TIME},
    {"local function f() return f() end f()", TIME},
    {"while true do pcall(function() while true do end end) end", TIME},
    {"local function f() while true do end end xpcall(error, f)", TIME},
    {"while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
     TIME},
    {"local x <close> = setmetatable({}, { __close = function() while true do end end }) error()",
     TIME},
    {"setmetatable({}, { __gc = function() while true do end end })", "no finalizers"},
    {"pcall(string.find, ('a'):rep(5000), '.*.*.*.*.*x')", TIME},
    {"string.gsub(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40) .. 'b', '')", TIME},
    {"for _ in ('('):rep(1 << 20):gmatch('%b()') do end", TIME},
    {"string.find(('a'):rep(1 << 21), ('a'):rep(1 << 19) .. 'b', 1, true)", "limit"},
    {"string.rep('', 1 << 62)", TIME},
    {"table.move({}, 1, 1 << 62, 2)", TIME},
    /* One operation that is mostly inside libc's snprintf(). */
    {"table.move(setmetatable({}, { __index = tostring }), 1, 1 << 62, 1, " LIAR ")", TIME},
    {"table.insert(" LIAR ", 1, 0)", TIME},
    {"table.remove(" LIAR ", 1)", TIME},
    {"table.sort(" LIAR ", math.ult)", TIME},
    {"table.concat(" LIAR ", '', 1, 1 << 62)", "limit"},
    {"local s = ('\\0'):rep(1 << 19) local t = {} for i = 1, 9999 do t[i] = s end table.sort(t)",
     TIME},
    {"pcall(string.rep, 'x', 1 << 30)", MEMORY},
    {"string.pack('c1000000000', '')", "limit"},
    {"pcall(table.unpack, {}, 1, 999000) while true do end", "limit"},
    {"local s = 'x' while true do s = s .. s end", "limit"},
    {"local t = {} while true do pcall(function() t = { t } end) end", "limit"},
    {"local function f() return 1 + f() end f()", "limit"},
    {"local function f() string.gsub('x', '.', f) end f()", "nested too deeply"},
    {"local function f() coroutine.wrap(f)() end f()", "stack overflow"},
    {"os.execute('true')", "global 'os'"},
    {"io.open('/')", "global 'io'"},
    {"require 'os'", "global 'require'"},
    {"load('return 1')", "global 'load'"},
    {"debug.sethook()", "global 'debug'"},
    {"string.dump(type)", "field 'dump'"},
    {"error({})", "no message"},
    {"error('plain', 0)", "plain"},
};

static const struct fault hook_mistakes[] = {
    {"return job.none.none", "job.none: unknown key"},
    {"return job.usr", "did you mean user?"},
    {"job.walltime = 60", "write job.resources.walltime"},
    {"job.user = 'root'", "job.user: cannot be set"},
    {"job.resources.waltime = 60", "did you mean walltime?"},
    {"pcall(function() job.resources.mem = 'lots' end)", "job.resources: mem:"},
    {"job.resources.nodes = '1\\0'", "NUL"},
    {"job.resources.nodect = 1", "only a queue can set this"},
    {"return job.chunks[1].cpus", "chunk.cpus: unknown key"},
    {"job.variables['A=B'] = 1", "cannot name a variable"},
    {"job.variables.NODESPEC_RECORD = 1", "cannot name a variable"},
    {"for i = 1, 300 do job.variables['V' .. i] = i end", "256 variables"},
    {"while true do job.variables.A = ('x'):rep(30000) end", "too much text"},
    {"while true do notify('x') end", "16 messages"},
    {"job.resources.procs = 4 return false", "returned a boolean"},
    {"job.account = ''", "cannot name an account"},
    {"job.account = 'a\\nb'", "cannot name an account"},
    {"job.script = ''", "job.script: cannot be set"},
    {"return job.origin.waltime", "job.origin: waltime: unknown resource (did you mean walltime?)"},
    {"job.origin.mem = 'user'", "job.origin.mem: cannot be set"},
    {"log({})", "log(): must be a string"},
    {"queue 'q' {}", "a hook cannot define"},
    {"seconds('soon')", "seconds():"},
};

static void check_hook_fails_alone(const struct fault *fault)
{
    struct policy *policy = make_policy(
        NULL,
        pool_printf(&pool, "on_submit(function(job) if job.name ~= 'bad' then return end\n%s end)",
                    fault->lua));
    const char *got;

    ck_assert_msg(policy, "%s", err.text);
    got = outcome(policy, &pool, "name=bad");
    assert_contains(got, "1 the site's policy failed on this job (nodespec.lua:2:");
    assert_contains(got, fault->message);
    ck_assert_str_eq(outcome(policy, &pool, ""), "batch@batch");
    policy_destroy(policy);
}

START_TEST(runaway_hook_is_stopped)
{
    sigset_t all;

    /* As in a daemon's threads. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    check_hook_fails_alone(&runaways[_i]);
}
END_TEST

START_TEST(runaway_load_is_stopped)
{
    ck_assert_ptr_null(make_policy(NULL, pool_printf(&pool, "\n%s", runaways[_i].lua)));
    assert_contains(err.text, "nodespec.lua:2:");
    assert_contains(err.text, runaways[_i].message);
}
END_TEST

/* Lua 5.4.4 does not count these calls, so our guard must. 5.4.7 stops them itself. */
START_TEST(chain_of_closing_coroutines_is_stopped)
{
    static const char lua[] =
        "local last for _ = 1, 3000 do local c = last last = coroutine.create(function() "
        "local x <close> = setmetatable({}, { __close = function() if c then "
        "assert(coroutine.close(c)) end end }) "
        "coroutine.yield() end) coroutine.resume(last) end assert(coroutine.close(last))";

    ck_assert_ptr_null(make_policy(NULL, lua));
    if (!strstr(err.text, "C stack overflow"))
        assert_contains(err.text, "nested too deeply");
}
END_TEST

START_TEST(hook_mistake_is_named)
{
    check_hook_fails_alone(&hook_mistakes[_i]);
}
END_TEST

static const char forgetful[] = "local seen = {} on_submit(function(job)"
                                "  count = (count or 0) + 1 seen[#seen + 1] = ('x'):rep(1 << 12)"
                                "  notify(('%d %d %s'):format(count, #seen, job.name))"
                                "  string.format, notify = nil, nil end)";

static void *submit_many(void *policy)
{
    struct pool memory = {0};
    const char *name = pool_printf(&memory, "%p", (void *)&memory);
    const char *job = pool_printf(&memory, "name=%s", name);
    const char *wanted = pool_printf(&memory, "batch@batch notice=1 1 %s", name);
    bool right = true;

    for (int i = 0; right && i < 3000; i++)
        right = text_equal(outcome(policy, &memory, job), wanted);
    pool_release(&memory);
    return right ? policy : NULL;
}

START_TEST(jobs_share_no_state_across_threads)
{
    struct policy *policy = make_policy(NULL, forgetful);
    pthread_t threads[4];

    for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
        assert_ok(pthread_create(&threads[i], NULL, submit_many, policy));
    for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
        void *right;

        pthread_join(threads[i], &right);
        ck_assert_ptr_nonnull(right);
    }
    policy_destroy(policy);
}
END_TEST

START_TEST(jobs_draw_different_numbers)
{
    struct policy *policy = make_policy(NULL, "on_submit(function() notify(math.random(0)) end)");

    ck_assert_str_ne(outcome(policy, &pool, ""), outcome(policy, &pool, ""));
    policy_destroy(policy);
}
END_TEST

START_TEST(garbage_does_not_count_against_memory)
{
    struct policy *policy =
        make_policy(NULL, "local s = ('x'):rep(1 << 15) for i = 1, 1000 do _ = s .. i end");

    ck_assert_msg(policy, "%s", err.text);
    policy_destroy(policy);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, mistake_is_named, mistakes);
    add_table_test(tests, runaway_hook_is_stopped, runaways);
    add_table_test(tests, runaway_load_is_stopped, runaways);
    add_table_test(tests, hook_mistake_is_named, hook_mistakes);
    tcase_add_test(tests, chain_of_closing_coroutines_is_stopped);
    tcase_add_test(tests, jobs_share_no_state_across_threads);
    tcase_add_test(tests, jobs_draw_different_numbers);
    tcase_add_test(tests, garbage_does_not_count_against_memory);
}
