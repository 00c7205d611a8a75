#include "tests/unit/starve.h"

#include "tests/unit/unit.h"

#include <json-c/json.h>

static long countdown = -1; /* the allocation that brings it to 0 fails */

#define WRAP(type, name, failure, parameters, arguments)                                           \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrap_##name parameters __asm__("__wrap_" #name);                                          \
    type wrap_##name parameters                                                                    \
    {                                                                                              \
        return --countdown == 0 ? (failure) : real_##name arguments;                               \
    }

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *block, size_t size), (block, size))
WRAP(void *, reallocarray, NULL, (void *block, size_t count, size_t size), (block, count, size))
WRAP(void *, json_object_new_object, NULL, (void), ())
WRAP(void *, json_object_new_array, NULL, (void), ())
WRAP(void *, json_object_new_string, NULL, (const char *text), (text))
WRAP(void *, json_object_new_int64, NULL, (int64_t number), (number))
WRAP(void *, json_tokener_new_ex, NULL, (int depth), (depth))

long starve(const char *(*scene)(const char *input), const char *input)
{
    const char *wanted = scene(input);
    long failures = 0, left = 0;

    ck_assert_msg(wanted, "%s: %s", input, err.text);
    for (long n = 1; left <= 0; n++) {
        const char *got;

        pool.left = 0; /* or a small scene could fit in what is left of a shared block */
        countdown = n;
        got = scene(input);
        left = countdown;
        countdown = -1;
        failures += !got;
        ck_assert_str_eq(got ? got : wanted, wanted);
    }
    return failures;
}
