#include "lib/formats/profile.h"
#include "tests/unit/unit.h"

static const struct {
    const char *keys, *message;
} refusals[] = {
    {"\"thread\":2", "thread: unknown key (did you mean threads?)"},
    {"\"threads\":0", "threads: give \"share\", \"node\" or a count from 1 to 32768"},
    {"\"threads\":1.5", "threads: give"},
    {"\"threads\":4294967297", "threads: give"},
    {"\"threads\":\"all\"", "threads: give"},
    {"\"description\":3", "description: give a string"},
    {"\"name\":\"a b\"", "name: use letters"},
    {"\"variables\":[\"A=1\"]", "variables: give a table"},
    {"\"variables\":{\"A=B\":\"1\"}", "variables: A=B: not a variable's name"},
    {"\"variables\":{\"\":\"1\"}", "not a variable's name"},
    {"\"variables\":{\"PBS_NP\":\"1\"}", "PBS_NP: names that start with PBS_ describe the job"},
    {"\"variables\":{\"A\":true}", "A: give a whole number, or a string"},
    {"\"variables\":{\"A\":null}", "A: give a whole number, or a string"},
    {"\"variables\":{\"A\":\"x\\u0000y\"}", "A: give a whole number, or a string"},
    {"\"variables\":{\"A\":\"-t {thraeds}\"}", "{thraeds} is not a field (did you mean threads?)"},
};

START_TEST(refusal_names_cause)
{
    json_object *profile =
        json_parse(pool_printf(&pool, "{\"name\":\"p\",%s}", refusals[_i].keys), 1000, &err);

    ck_assert_ptr_nonnull(profile);
    ck_assert_int_eq(workers_profile_check(profile, &err), -1);
    assert_contains(err.text, refusals[_i].message);
    json_object_put(profile);
}
END_TEST

START_TEST(long_profile_is_refused)
{
    const char *text = pool_printf(&pool, "{\"name\":\"p\",\"description\":\"%20000s\"}", "");
    json_object *profile = json_parse(text, 30000, &err);

    ck_assert_int_eq(workers_profile_check(profile, &err), -1);
    assert_contains(err.text, "longer than 16384 bytes");
    json_object_put(profile);
}
END_TEST

static const struct {
    const char *value, *expanded;
} expansions[] = {
    {"\"{threads}\"", "t"},
    {"\"{index}{count}-{local_index}{local_count}\"", "ic-jd"},
    {"\"{slots} {first_host}:1 {host_file}\"", "s {threads}:1 f"},
    {"\"{0,1},{} {{threads}} %s {threads\"", "{0,1},{} {t} %s {threads"},
    {"\"\"", ""},
    {"-7", "-7"},
};

START_TEST(fields_are_filled_in_once)
{
    static const char *const fields[PROFILE_FIELDS] = {"t", "s", "i",         "c",
                                                       "j", "d", "{threads}", "f"};
    const char *text =
        pool_printf(&pool, "{\"name\":\"p\",\"variables\":{\"A\":%s}}", expansions[_i].value);
    struct profile profile;

    assert_ok(profile_parse(&pool, text, &profile, &err));
    ck_assert_str_eq(profile.names.item[0], "A");
    ck_assert_str_eq(profile_expand(&pool, profile.values.item[0], fields),
                     expansions[_i].expanded);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, refusal_names_cause, refusals);
    tcase_add_test(tests, long_profile_is_refused);
    add_table_test(tests, fields_are_filled_in_once, expansions);
}
