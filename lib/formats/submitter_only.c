#include "lib/formats/submitter_only.h"

#include "lib/util/builder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 16 };

/* FNV-1a. Both sides are the same user's, so nobody gains by a collision. */
static uint64_t digest_of(const char *entry)
{
    uint64_t digest = UINT64_C(0xcbf29ce484222325);

    for (const unsigned char *c = (const unsigned char *)entry; *c; c++)
        digest = (digest ^ *c) * UINT64_C(0x100000001b3);
    return digest;
}

static int compare(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;

    if (first == second)
        return 0;
    return first < second ? -1 : 1;
}

char *submitter_only_write(struct pool *pool, const struct words *entries)
{
    struct builder text = {0};

    builder_printf(&text, ENV_SUBMITTER_ONLY "=");
    for (size_t i = 0; i < entries->count; i++)
        builder_printf(&text, "%0*" PRIx64, DIGITS, digest_of(entries->item[i]));
    return builder_finish(&text, pool);
}

int submitter_only_read(struct pool *pool, const char *value, struct submitter_only *list)
{
    list->count = value ? strnlen(value, (size_t)SUBMITTER_ONLY_MAX * DIGITS) / DIGITS : 0;
    list->digests = pool_array(pool, list->count, sizeof *list->digests);
    if (!list->digests)
        return -1;
    for (size_t i = 0; i < list->count; i++) {
        char digits[DIGITS + 1] = "";

        memcpy(digits, value + i * DIGITS, DIGITS);
        list->digests[i] = strtoull(digits, NULL, 16);
    }
    qsort(list->digests, list->count, sizeof *list->digests, compare);
    return 0;
}

bool submitter_only_has(const struct submitter_only *list, const char *entry)
{
    uint64_t digest = digest_of(entry);

    return bsearch(&digest, list->digests, list->count, sizeof digest, compare) != NULL;
}
