#include "lib/slurm/report.h"

#include "lib/util/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* The length of the character at text if it is well-formed UTF-8 that XML allows; otherwise 0. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2;
    uint32_t code = *text & (0xffU >> length);

    if (*text < 0xc0)
        return *text < 0x80;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ||
        code == 0xfffe || code == 0xffff)
        return 0;
    return length;
}

char *report_make_safe(char *text)
{
    for (unsigned char *c = (unsigned char *)text; *c;) {
        size_t length = character_length(c);

        if (length)
            c += length;
        else
            *c++ = '?';
    }
    text_mask_controls(text);
    return text;
}

static const char *keep(struct report *report, const char *text)
{
    char *copy = pool_strdup(report->pool, text);

    report->failed |= !copy;
    return copy ? report_make_safe(copy) : "";
}

void report_begin(struct report *report, struct pool *pool, const char *name)
{
    report->pool = pool;
    report->count = 0;
    report->failed = false;
    report->name = keep(report, name);
}

void report_add(struct report *report, const char *name, const char *resource, const char *text)
{
    if (!text || !*text)
        return;
    if (report->count == REPORT_MAX_FIELDS)
        report->failed = true;
    else
        report->fields[report->count++] = (struct field){name, resource, keep(report, text), false};
}

void report_printf(struct report *report, const char *name, const char *resource,
                   const char *format, ...)
{
    va_list args;
    char *text;
    int length;

    va_start(args, format);
    length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0) {
        report->failed = true;
        return;
    }
    report_add(report, name, resource, text);
    free(text);
}

void report_date(struct report *report, const char *name, time_t when)
{
    if (!when)
        return;
    report_printf(report, name, NULL, "%lld", (long long)when);
    if (!report->failed)
        report->fields[report->count - 1].is_date = true;
}

void report_built(struct report *report, const char *name, struct builder *text)
{
    if (text->failed)
        report->failed = true;
    else
        report_add(report, name, NULL, text->text);
    builder_discard(text);
}

void report_flag(struct report *report, const char *name, bool flag)
{
    report_add(report, name, NULL, flag ? "True" : "False");
}

void report_resources(struct report *report, const char *name, const struct resources *set)
{
    for (enum resource_id id = 0; id < RES_COUNT; id++)
        report_add(report, name, resource_name(id), set->item[id].text);
}

int report_end(const struct report *report, struct errmsg *err)
{
    return report->failed ? errmsg_nomem(err) : 0;
}

const char *report_find(const struct report *report, const char *name, const char *resource)
{
    for (size_t i = 0; i < report->count; i++) {
        const struct field *field = &report->fields[i];

        if (text_equal(field->name, name) && text_equal(field->resource, resource))
            return field->value;
    }
    return NULL;
}
