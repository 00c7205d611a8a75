/* Fails each allocation in turn. */
#include "tests/unit/site.h"
#include "tests/unit/starve.h"

#include "lib/oldsite/nodesfile.h"
#include "lib/policy/lua/sandbox.h"

static const char *load_and_submit(const char *folder)
{
    struct policy *policy = policy_load(folder, NULL, &err);
    const char *got = policy ? outcome(policy, &pool, "walltime=2:00:00") : NULL;

    policy_destroy(policy);
    return got && !strspn(got, TEXT_DIGITS) ? got : NULL;
}

static const char *edit_a_store(const char *commands)
{
    struct store store = {.pool = &pool};

    return edit(&(struct qmgr_editor){.store = &store, .lenient = true}, commands) < 0
               ? NULL
               : store_format(&store);
}

static const char *read_nodes(const char *text)
{
    struct old_nodes nodes = {.pool = &pool};
    unsigned line;
    int result = old_nodes_parse(&nodes, text, &line, &err);

    old_nodes_release(&nodes);
    return result < 0 ? NULL : nodes.first->properties.item[1];
}

START_TEST(result_is_whole_or_refused)
{
    ck_assert_int_gt(starve(load_and_submit, fixture("policy-1")), 10);
    ck_assert_int_gt(
        starve(edit_a_store,
               "c q a acl_users = x,y, resources_max.mem = 1gb; s q a resources_max.mem += 1gb;"
               "s q a acl_users -= x; s s default_queue = a, managers += 'r@h'"),
        10);
    ck_assert_int_gt(starve(read_nodes, "a:ts np=2 x port=1\nb\na y"), 0);
}
END_TEST

static int run_script(lua_State *L)
{
    const char *script =
        "local t = {} for i = 1, 20 do t[i] = coroutine.wrap(string.rep)('x', i * 9) end"
        " done = done or 0 done = done + 1 assert(done == 1 and #table.concat(t) == 1890)";

    return luaL_dostring(L, script) ? lua_error(L) : 0;
}

static int do_nothing(lua_State *L)
{
    return lua_gettop(L);
}

/* A budget that grows by the smallest block ends the run at each of Lua's allocations in turn. */
START_TEST(lua_stops_at_any_allocation)
{
    const struct budget ample = {.milliseconds = 1000, .memory = 1 << 20};
    struct budget scarce = {.milliseconds = 1000};
    struct sandbox *frozen = sandbox_create(&err);
    int result = -1;

    assert_ok(sandbox_run(frozen, "test", &ample, do_nothing, NULL, &err));
    assert_ok(sandbox_freeze(frozen, &err));
    for (; result < 0; scarce.memory += 16) {
        struct sandbox *fresh = sandbox_create(&err);

        if (sandbox_run(frozen, "test", &scarce, run_script, NULL, &err) < 0)
            assert_contains(err.text, "memory limit");
        assert_ok(sandbox_run(frozen, "test", &ample, run_script, NULL, &err));
        result = sandbox_run(fresh, "test", &scarce, run_script, NULL, &err);
        sandbox_destroy(fresh);
    }
    ck_assert_uint_gt(scarce.memory, 10000);
    sandbox_destroy(frozen);
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_test(tests, result_is_whole_or_refused);
    tcase_add_test(tests, lua_stops_at_any_allocation);
}
