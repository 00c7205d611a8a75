#include "tests/unit/unit.h"

#include <errno.h>
#include <stdlib.h>

struct pool pool;
struct errmsg err;

const char *fixture(const char *name)
{
    const char *source = getenv("srcdir"); /* as make check sets it */

    return pool_printf(&pool, "%s/tests/fixtures/%s", source ? source : ".", name);
}

static void release(void)
{
    pool_release(&pool);
}

int main(void)
{
    Suite *suite = suite_create(program_invocation_short_name);
    TCase *tests = tcase_create("all");
    SRunner *runner = srunner_create(suite);
    int failed;

    tcase_add_checked_fixture(tests, NULL, release);
    tcase_set_timeout(tests, 120);
    unit_tests(tests);
    suite_add_tcase(suite, tests);
    srunner_run_all(runner, CK_ENV);
    failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
