/* builder.h: a string built piece by piece. */
#ifndef NODESPEC_BUILDER_H
#define NODESPEC_BUILDER_H

#include "lib/util/pool.h"

#include <stdarg.h>
#include <stdio.h>

/* Starts as {0}. Running out of memory is remembered, so only the
 * result needs checking. Every builder must end in builder_finish() or builder_discard(). */
struct builder {
    char *text;
    size_t length, capacity;
    bool failed;
};

void builder_add(struct builder *builder, const char *text, size_t length);
void builder_printf(struct builder *builder, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void builder_vprintf(struct builder *builder, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
/* Adds what a stream holds, and stops soon after limit bytes. ferror() tells if reading failed. */
void builder_read(struct builder *builder, FILE *stream, size_t limit);
/* Adds text, after the separator unless the builder is empty. */
void builder_join(struct builder *builder, const char *separator, const char *text);
/* Adds text as one word that a POSIX shell reads back unchanged. */
void builder_quote(struct builder *builder, const char *text);
bool builder_ends_with(const struct builder *builder, char character);
/* The string, now in the pool, or NULL if memory ran out. The builder is empty again. */
char *builder_finish(struct builder *builder, struct pool *pool);
void builder_discard(struct builder *builder);

#endif
