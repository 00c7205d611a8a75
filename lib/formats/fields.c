#include "lib/formats/fields.h"

#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PLAIN_CHARACTERS TEXT_LETTERS TEXT_DIGITS "/._-+,:=@"

static void add_text(struct builder *line, const char *key, const char *text)
{
    builder_printf(line, "%s=", key);
    while (*text) {
        size_t plain = strspn(text, PLAIN_CHARACTERS);

        builder_add(line, text, plain);
        text += plain;
        if (*text)
            builder_printf(line, "%%%02x", (unsigned char)*text++);
    }
    builder_add(line, " ", 1);
}

static void add_field(struct builder *line, const struct field *field, const void *member)
{
    const char *const *text = member;
    const int64_t *number = member;
    const struct words *list = member;
    const bool *flag = member;

    switch (field->kind) {
    case FIELD_TEXT:
        if (*text)
            add_text(line, field->key, *text);
        break;
    case FIELD_NUMBER:
        if (*number)
            builder_printf(line, "%s=%" PRId64 " ", field->key, *number);
        break;
    case FIELD_FLAG:
        if (*flag)
            add_text(line, field->key, "1");
        break;
    case FIELD_LIST:
        for (size_t i = 0; i < list->count; i++)
            add_text(line, field->key, list->item[i]);
        break;
    }
}

char *fields_encode(struct pool *pool, const struct field *table, const void *object)
{
    struct builder line = {0};

    for (const struct field *field = table; field->key; field++)
        add_field(&line, field, (const char *)object + field->offset);
    return builder_finish(&line, pool);
}

/* Turns each %XX back into its byte, in place. */
static bool unescape(char *text)
{
    char *to = text;

    for (const char *from = text; *from; from++, to++) {
        *to = *from;
        if (*from != '%')
            continue;
        if (!isxdigit((unsigned char)from[1]) || !isxdigit((unsigned char)from[2]))
            return false;
        *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
        if (!*to)
            return false;
        from += 2;
    }
    *to = '\0';
    return true;
}

static bool set_field(struct pool *pool, const struct field *field, void *member, char *value)
{
    char *end;

    if (!unescape(value))
        return false;
    switch (field->kind) {
    case FIELD_TEXT:
        *(const char **)member = value;
        return true;
    case FIELD_NUMBER:
        *(int64_t *)member = strtoll(value, &end, 10);
        return end != value && !*end;
    case FIELD_FLAG:
        *(bool *)member = true;
        return true;
    case FIELD_LIST:
        return words_add(member, pool, value) == 0;
    }
    return false;
}

int fields_decode(struct pool *pool, const struct field *table, const char *text, void *object,
                  struct errmsg *err)
{
    char *rest = pool_strndup(pool, text, strcspn(text, "\n"));

    if (!rest)
        return errmsg_nomem(err);
    while (rest) {
        char *value = strsep(&rest, " ");
        const char *key = strsep(&value, "=");
        const struct field *field = table;

        while (field->key && strcmp(field->key, key) != 0)
            field++;
        if (!field->key)
            continue;
        if (!value || !set_field(pool, field, (char *)object + field->offset, value))
            return errmsg_set(err, STATUS_FAILED, "%s: the value is damaged; submit the job again",
                              key);
    }
    return 0;
}
