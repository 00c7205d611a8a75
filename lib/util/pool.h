/* pool.h: memory that is released all at once, for things that share one lifetime. */
#ifndef NODESPEC_POOL_H
#define NODESPEC_POOL_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* Starts as {0}. Not for use by two threads at once. */
struct pool {
    struct pool_block *blocks;
    char *shared; /* the block that small objects come from */
    size_t left;  /* bytes at its start */
};

/* Each returns NULL when memory runs out. pool_array() gives zeroed memory. */
void *pool_array(struct pool *pool, size_t count, size_t size);
char *pool_strdup(struct pool *pool, const char *text);
char *pool_strndup(struct pool *pool, const char *text, size_t length);
char *pool_printf(struct pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *pool_vprintf(struct pool *pool, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
/* Points *text, unless that is NULL, to a copy in the pool. Returns -1 if memory runs out. */
int pool_keep(struct pool *pool, const char **text);
void pool_release(struct pool *pool);

#endif
