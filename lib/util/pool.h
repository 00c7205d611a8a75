/* pool.h: memory that is released all at once, for things that share one lifetime. */
#ifndef NODESPEC_POOL_H
#define NODESPEC_POOL_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as {0}. Not for use by two threads at once. */
struct pool {
    struct pool_block *blocks;
};

/* Each returns NULL when memory runs out. pool_array() gives zeroed memory. */
void *pool_array(struct pool *pool, size_t count, size_t size);
char *pool_strdup(struct pool *pool, const char *text);
char *pool_strndup(struct pool *pool, const char *text, size_t length);
char *pool_printf(struct pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pool_release(struct pool *pool);

/* A string built piece by piece. Starts as {0}. Running out of memory is remembered, so only the
 * result needs checking. Every builder must end in builder_finish() or builder_discard(). */
struct builder {
    char *text;
    size_t length, capacity;
    bool failed;
};

void builder_add(struct builder *builder, const char *text, size_t length);
void builder_printf(struct builder *builder, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Adds text, after the separator unless the builder is empty. */
void builder_join(struct builder *builder, const char *separator, const char *text);
/* Adds text as one word that a POSIX shell reads back unchanged. */
void builder_quote(struct builder *builder, const char *text);
/* The string, now in the pool, or NULL if memory ran out. The builder is empty again. */
char *builder_finish(struct builder *builder, struct pool *pool);
void builder_discard(struct builder *builder);

/* A growing list of borrowed strings, ending in NULL like argv. Starts as {0}. A copy
 * of the struct may grow apart from the original once its capacity is set to 0. */
struct words {
    const char **item;
    size_t count, capacity;
};

/* Returns -1 if memory runs out or word is NULL, so a failed pool_printf() can be passed in. */
int words_add(struct words *words, struct pool *pool, const char *word);

#endif
