#include "lib/util/pool.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Slurm gives each request a new thread, in which malloc() is slow, so small objects share blocks.
 * Under AddressSanitizer each has its own: it then sees every overrun, and tests can fail each. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SHARED_BYTES 0
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#define SHARED_BYTES 0
#endif
#ifndef SHARED_BYTES
#define SHARED_BYTES 2000
#endif

struct pool_block {
    struct pool_block *next;
    max_align_t data[];
};

static void *add_block(struct pool *pool, size_t bytes)
{
    struct pool_block *block = calloc(1, sizeof *block + bytes);

    if (!block)
        return NULL;
    block->next = pool->blocks;
    pool->blocks = block;
    return block->data;
}

void *pool_array(struct pool *pool, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return NULL;
    /* A large object gets a block of its own. The 1 makes that every object if none is shared. */
    if (bytes + 1 > SHARED_BYTES / 2)
        return add_block(pool, bytes);
    bytes = roundup(MAX(bytes, 1), _Alignof(max_align_t));
    if (bytes > pool->left) {
        char *shared = add_block(pool, SHARED_BYTES);

        if (!shared)
            return NULL;
        pool->shared = shared;
        pool->left = SHARED_BYTES;
    }
    pool->left -= bytes;
    return pool->shared + pool->left;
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

int pool_keep(struct pool *pool, const char **text)
{
    if (!*text)
        return 0;
    *text = pool_strdup(pool, *text);
    return *text ? 0 : -1;
}

void pool_release(struct pool *pool)
{
    while (pool->blocks) {
        struct pool_block *block = pool->blocks;

        pool->blocks = block->next;
        free(block);
    }
    pool->left = 0;
}

char *pool_vprintf(struct pool *pool, const char *format, va_list args)
{
    /* Most texts fit here, so that one pass is enough. */
    char first_try[512];
    char *text = NULL;
    va_list again;
    int length;

    va_copy(again, args);
    length = vsnprintf(first_try, sizeof first_try, format, args);
    if (length >= 0)
        text = pool_array(pool, (size_t)length + 1, 1);
    if (text && (size_t)length < sizeof first_try)
        memcpy(text, first_try, (size_t)length);
    else if (text)
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *pool_printf(struct pool *pool, const char *format, ...)
{
    va_list args;
    char *text;

    va_start(args, format);
    text = pool_vprintf(pool, format, args);
    va_end(args);
    return text;
}
