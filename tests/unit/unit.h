/* unit.h: what the unit tests share. Each test file is a program that defines unit_tests(). */
#ifndef NODESPEC_UNIT_H
#define NODESPEC_UNIT_H

#include "lib/util/builder.h"
#include "lib/util/errmsg.h"
#include "lib/util/text.h"
#include "lib/util/words.h"

#include <check.h>
#include <string.h>

/* Released after each test. */
extern struct pool pool;
extern struct errmsg err;

void unit_tests(TCase *tests);

/* The path of a file in tests/fixtures. */
const char *fixture(const char *name);

#define add_table_test(tests, test, table) tcase_add_loop_test(tests, test, 0, ARRAY_SIZE(table))
#define assert_ok(call) ck_assert_msg((call) == 0, "%s: %s", #call, err.text)
#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

#endif
