#include "lib/util/pool.h"

#include "lib/util/builder.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* One allocation for each object, so that sanitizers still see every overrun. */
struct pool_block {
    struct pool_block *next;
    max_align_t data[];
};

void *pool_array(struct pool *pool, size_t count, size_t size)
{
    struct pool_block *block;

    if (size && count > (SIZE_MAX - sizeof *block) / size)
        return NULL;
    block = calloc(1, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->next = pool->blocks;
    pool->blocks = block;
    return block->data;
}

char *pool_strndup(struct pool *pool, const char *text, size_t length)
{
    char *copy = pool_array(pool, length + 1, 1);

    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

char *pool_strdup(struct pool *pool, const char *text)
{
    return pool_strndup(pool, text, strlen(text));
}

void pool_release(struct pool *pool)
{
    while (pool->blocks) {
        struct pool_block *block = pool->blocks;

        pool->blocks = block->next;
        free(block);
    }
}

char *pool_printf(struct pool *pool, const char *format, ...)
{
    struct builder builder = {0};
    va_list args;

    va_start(args, format);
    builder_vprintf(&builder, format, args);
    va_end(args);
    return builder_finish(&builder, pool);
}
