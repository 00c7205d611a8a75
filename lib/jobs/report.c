#include "lib/jobs/report.h"

#include "lib/util/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *keep(struct report *report, const char *text)
{
    char *copy = pool_strdup(report->pool, text);

    if (copy)
        return text_make_safe(copy);
    report->failed = true;
    return "";
}

void report_copy(struct report *report, const struct field *field)
{
    if (report->count == REPORT_MAX_FIELDS)
        report->failed = true;
    else
        report->fields[report->count++] = *field;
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
    if (text && *text)
        report_copy(report, &(struct field){name, resource, keep(report, text), false});
}

void report_printf(struct report *report, const char *name, const char *resource,
                   const char *format, ...)
{
    va_list args;
    char *text;

    va_start(args, format);
    text = pool_vprintf(report->pool, format, args);
    va_end(args);
    if (!text)
        report->failed = true;
    else if (*text)
        report_copy(report, &(struct field){name, resource, text_make_safe(text), false});
}

void report_dated(struct report *report, const char *name, const char *resource, time_t when)
{
    if (!when)
        return;
    report_printf(report, name, resource, "%lld", (long long)when);
    if (!report->failed)
        report->fields[report->count - 1].is_date = true;
}

void report_date(struct report *report, const char *name, time_t when)
{
    report_dated(report, name, NULL, when);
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

const char *report_field_text(const struct field *field, char text[REPORT_DATE_SIZE])
{
    time_t when = field->is_date ? (time_t)strtoll(field->value, NULL, 10) : 0;
    struct tm tm;

    if (when && localtime_r(&when, &tm) && strftime(text, REPORT_DATE_SIZE, "%a %b %e %T %Y", &tm))
        return text;
    return field->value;
}
