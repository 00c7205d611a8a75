#include "lib/options/mail.h"

#include "lib/util/text.h"

#include <string.h>

int mail_points_parse(const char *text, struct errmsg *err)
{
    int events = 0;

    if (strcasecmp(text, "n") == 0 || strcasecmp(text, "p") == 0)
        return 0;
    if (!text_only(text, "abefABEF") || strlen(text) > 4)
        return errmsg_set(err, STATUS_USAGE,
                          "'%.80s' names no mail points; give n, or any of a, b, e and f", text);
    if (strpbrk(text, "bB"))
        events |= MAIL_ON_BEGIN;
    /* To Slurm only a job that succeeds or is deleted has ended; any other has failed. */
    if (strpbrk(text, "eE"))
        events |= MAIL_ON_END | MAIL_ON_FAILURE;
    /* Slurm has one type for a job that was aborted, and one that ended with a failing status. */
    if (strpbrk(text, "afAF"))
        events |= MAIL_ON_FAILURE;
    return events;
}

/* Slurm hands the list to a mail program as an argument, so none may look like an option. */
int mail_users_check(const char *text, struct errmsg *err)
{
    if (!text_only(text, TEXT_LETTERS TEXT_DIGITS "@.,_+=%'-") || *text == '-' ||
        strstr(text, ",-"))
        return errmsg_set(err, STATUS_USAGE,
                          "'%.80s' is not a list of addresses; write it like ann@example.org,bob",
                          text);
    return 0;
}
