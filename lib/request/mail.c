#include "lib/request/mail.h"

#include "lib/util/text.h"

#include <string.h>

int mail_points_parse(const char *text, struct errmsg *err)
{
    if (strcasecmp(text, "n") == 0 || strcasecmp(text, "p") == 0)
        return 0;
    if (!text_only(text, "abefABEF") || strlen(text) > 4)
        return errmsg_set(err, STATUS_USAGE,
                          "'%.80s' names no mail points; give n, or any of a, b, e and f", text);
    return (strpbrk(text, "bB") ? MAIL_ON_BEGIN : 0) | (strpbrk(text, "eE") ? MAIL_ON_END : 0) |
           (strpbrk(text, "afAF") ? MAIL_ON_FAILURE : 0);
}
