/* When memory runs out, every parser and the planner give the whole result or none. */
#include "tests/fuzz/targets.h"
#include "tests/unit/starve.h"
#include "tests/unit/unit.h"

START_TEST(result_is_whole_or_refused)
{
    for (const char *const *seed = targets[_i].seeds; *seed; seed++)
        ck_assert_int_gt(starve(targets[_i].run, *seed), 0);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, result_is_whole_or_refused, targets);
}
