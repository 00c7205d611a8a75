#include "tests/unit/unit.h"

#include <stdint.h>
#include <string.h>

enum { OBJECTS = 600 };

static size_t size_of(size_t object)
{
    return object * 37 % (object % 50 ? 200 : 5000);
}

START_TEST(objects_are_zeroed_aligned_and_apart)
{
    unsigned char *objects[OBJECTS];
    size_t wrong = 0;

    for (int round = 0; round < 2; round++, pool_release(&pool)) {
        for (size_t i = 0; i < OBJECTS; i++) {
            objects[i] = pool_array(&pool, size_of(i), 1);
            ck_assert_ptr_nonnull(objects[i]);
            wrong += (uintptr_t)objects[i] % _Alignof(max_align_t) != 0;
            for (size_t at = 0; at < size_of(i); objects[i][at++] = i % 255 + 1)
                wrong += objects[i][at] != 0;
        }
        for (size_t i = 0; i < OBJECTS; i++)
            for (size_t at = 0; at < size_of(i); at++)
                wrong += objects[i][at] != i % 255 + 1;
    }
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(a_size_that_wraps_is_refused)
{
    ck_assert_ptr_null(pool_array(&pool, SIZE_MAX / 2 + 1, 2));
    ck_assert_ptr_null(pool_array(&pool, SIZE_MAX - 1, 1));
}
END_TEST

START_TEST(a_text_of_any_length_is_formatted_whole)
{
    for (int length = 1; length < 2000; length++) {
        const char *text = pool_printf(&pool, "%*d", length, 7);

        ck_assert_uint_eq(strlen(text), length);
        ck_assert_int_eq(text[length - 1], '7');
    }
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_test(tests, objects_are_zeroed_aligned_and_apart);
    tcase_add_test(tests, a_size_that_wraps_is_refused);
    tcase_add_test(tests, a_text_of_any_length_is_formatted_whole);
}
