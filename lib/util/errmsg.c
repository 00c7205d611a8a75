#include "lib/util/errmsg.h"

#include "lib/util/text.h"

#include <stdarg.h>
#include <stdio.h>

void errmsg_format(struct errmsg *err, int status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(err->text, sizeof err->text, format, args);
    va_end(args);
    text_make_safe(err->text);
    err->status = status;
}

void errmsg_format_before(struct errmsg *err, const char *format, ...)
{
    struct errmsg cause = *err;
    char subject[256];
    va_list args;

    va_start(args, format);
    vsnprintf(subject, sizeof subject, format, args);
    va_end(args);
    errmsg_format(err, cause.status, "%s: %s", subject, cause.text);
}
