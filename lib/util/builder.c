#include "lib/util/builder.h"

#include <stdlib.h>
#include <string.h>

/* Makes room for more bytes and the NUL after them. */
static bool builder_reserve(struct builder *builder, size_t more)
{
    size_t capacity = 2 * (builder->length + more) + 256;
    char *text;

    if (builder->failed)
        return false;
    if (builder->length + more < builder->capacity)
        return true;
    text = realloc(builder->text, capacity);
    if (!text) {
        builder->failed = true;
        return false;
    }
    builder->text = text;
    builder->capacity = capacity;
    return true;
}

void builder_add(struct builder *builder, const char *text, size_t length)
{
    if (!builder_reserve(builder, length))
        return;
    memcpy(builder->text + builder->length, text, length);
    builder->length += length;
    builder->text[builder->length] = '\0';
}

void builder_vprintf(struct builder *builder, const char *format, va_list args)
{
    va_list again;
    size_t room;
    int length;

    if (!builder_reserve(builder, 0))
        return;
    /* Most texts fit in the room that is left, so that one pass is enough. */
    room = builder->capacity - builder->length;
    va_copy(again, args);
    length = vsnprintf(builder->text + builder->length, room, format, args);
    if (length < 0)
        builder->failed = true;
    else if ((size_t)length >= room && builder_reserve(builder, (size_t)length))
        vsnprintf(builder->text + builder->length, (size_t)length + 1, format, again);
    va_end(again);
    if (!builder->failed)
        builder->length += (size_t)length;
    builder->text[builder->length] = '\0';
}

void builder_printf(struct builder *builder, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    builder_vprintf(builder, format, args);
    va_end(args);
}

void builder_read(struct builder *builder, FILE *stream, size_t limit)
{
    char block[BUFSIZ];

    while (builder->length <= limit && !builder->failed) {
        size_t count = fread(block, 1, sizeof block, stream);

        if (!count)
            return;
        builder_add(builder, block, count);
    }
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

bool builder_ends_with(const struct builder *builder, char character)
{
    return builder->length && builder->text[builder->length - 1] == character;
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
