/* libFuzzer's entry points, for the target that FUZZ_TARGET names. See tests/fuzz/run. */
#include "tests/fuzz/targets.h"
#include "tests/unit/unit.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct pool pool;
struct errmsg err;

static const struct target *target;

/* The seeds go in the current folder, which is the corpus. */
int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    for (size_t i = 0; i < TARGET_COUNT; i++)
        if (text_equal(getenv("FUZZ_TARGET"), targets[i].name))
            target = &targets[i];
    for (size_t i = 0; !target && i < TARGET_COUNT; i++)
        puts(targets[i].name);
    if (!target)
        exit(0);
    for (size_t i = 0; target->seeds[i]; i++) {
        FILE *file = fopen(pool_printf(&pool, "seed-%zu", i), "we");

        if (!file || fputs(target->seeds[i], file) < 0 || fclose(file) != 0)
            abort();
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    err = (struct errmsg){0};
    /* No refusal comes without a reason and a failing status. */
    if (!target->run(pool_strndup(&pool, (const char *)data, size)) &&
        (!err.text[0] || !err.status))
        abort();
    pool_release(&pool);
    return 0;
}
