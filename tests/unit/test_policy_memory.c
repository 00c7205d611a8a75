/* Fails each allocation in turn. The linker sends the library's allocations here. */
#include "tests/unit/site.h"

#include "lib/policy/nodesfile.h"
#include "lib/policy/sandbox.h"

static long countdown = -1; /* the allocation that brings it to 0 fails */

#define WRAP(name, parameters, arguments)                                                          \
    void *real_##name parameters __asm__("__real_" #name);                                         \
    void *wrap_##name parameters __asm__("__wrap_" #name);                                         \
    void *wrap_##name parameters                                                                   \
    {                                                                                              \
        return --countdown == 0 ? NULL : real_##name arguments;                                    \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(reallocarray, (void *block, size_t count, size_t size), (block, count, size))

static const char *load_and_submit(void)
{
    const char *folder = fixture_folder();
    struct policy *policy = folder ? policy_load(folder, NULL, &err) : NULL;
    const char *got = policy ? outcome(policy, &pool, "walltime=2:00:00") : NULL;

    policy_destroy(policy);
    return got && !strspn(got, TEXT_DIGITS) ? got : NULL;
}

static const char *edit_a_store(void)
{
    struct store store = {.pool = &pool};

    if (edit(&(struct qmgr_editor){.store = &store, .lenient = true},
             "c q a acl_users = x,y, resources_max.mem = 1gb; s q a resources_max.mem += 1gb;"
             "s q a acl_users -= x; s s default_queue = a, managers += 'r@h'") < 0)
        return NULL;
    return store_format(&store);
}

static const char *read_nodes(void)
{
    struct old_nodes nodes = {.pool = &pool};
    unsigned line;
    int result = old_nodes_parse(&nodes, "a:ts np=2 x port=1\nb\na y", &line, &err);

    old_nodes_release(&nodes);
    return result < 0 ? NULL : nodes.first->properties.item[1];
}

static const char *(*const scenes[])(void) = {load_and_submit, edit_a_store, read_nodes};

START_TEST(result_is_whole_or_refused)
{
    const char *wanted = scenes[_i]();
    long failures = 0, left = 0;

    ck_assert_msg(wanted, "%s", err.text);
    for (long n = 1; left <= 0; n++) {
        const char *got;

        countdown = n;
        got = scenes[_i]();
        left = countdown;
        countdown = -1;
        failures += !got;
        ck_assert_str_eq(got ? got : wanted, wanted);
    }
    ck_assert_int_gt(failures, 10);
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
    add_table_test(tests, result_is_whole_or_refused, scenes);
    tcase_add_test(tests, lua_stops_at_any_allocation);
}
