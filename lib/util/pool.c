#include "lib/util/pool.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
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

static bool builder_reserve(struct builder *builder, size_t more)
{
    if (!builder->failed && builder->length + more >= builder->capacity) {
        size_t capacity = 2 * (builder->length + more) + 256;
        char *text = realloc(builder->text, capacity);

        if (text) {
            builder->text = text;
            builder->capacity = capacity;
        }
        builder->failed = !text;
    }
    return !builder->failed;
}

void builder_add(struct builder *builder, const char *text, size_t length)
{
    if (!builder_reserve(builder, length))
        return;
    memcpy(builder->text + builder->length, text, length);
    builder->length += length;
    builder->text[builder->length] = '\0';
}

__attribute__((format(printf, 2, 0))) static void builder_vprintf(struct builder *builder,
                                                                  const char *format, va_list args)
{
    va_list again;
    int length;

    if (!builder_reserve(builder, 0))
        return;
    va_copy(again, args);
    length = vsnprintf(builder->text + builder->length, builder->capacity - builder->length, format,
                       args);
    builder->failed = length < 0;
    if (length >= 0 && builder->length + (size_t)length >= builder->capacity &&
        builder_reserve(builder, (size_t)length))
        vsnprintf(builder->text + builder->length, (size_t)length + 1, format, again);
    va_end(again);
    builder->length += builder->failed ? 0 : (size_t)length;
    builder->text[builder->length] = '\0';
}

void builder_printf(struct builder *builder, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    builder_vprintf(builder, format, args);
    va_end(args);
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

void builder_join(struct builder *builder, const char *separator, const char *text)
{
    if (builder->length)
        builder_add(builder, separator, strlen(separator));
    builder_add(builder, text, strlen(text));
}

void builder_quote(struct builder *builder, const char *text)
{
    builder_add(builder, "'", 1);
    for (; *text; text++) {
        /* sbatch refuses a script in which CR meets LF, so a quote ends after each CR. */
        if (*text == '\r')
            builder_add(builder, "\r''", 3);
        else if (*text == '\'')
            builder_add(builder, "'\\''", 4);
        else
            builder_add(builder, text, 1);
    }
    builder_add(builder, "'", 1);
}

char *builder_finish(struct builder *builder, struct pool *pool)
{
    char *text = builder->failed ? NULL : pool_strndup(pool, builder->text, builder->length);

    builder_discard(builder);
    return text;
}

void builder_discard(struct builder *builder)
{
    free(builder->text);
    *builder = (struct builder){0};
}

int words_add(struct words *words, struct pool *pool, const char *word)
{
    if (!word)
        return -1;
    if (words->count + 2 > words->capacity) {
        size_t capacity = 2 * words->count + 4;
        const char **item = pool_array(pool, capacity, sizeof *item);

        if (!item)
            return -1;
        if (words->count)
            memcpy(item, words->item, words->count * sizeof *item);
        words->item = item;
        words->capacity = capacity;
    }
    words->item[words->count++] = word;
    words->item[words->count] = NULL;
    return 0;
}
