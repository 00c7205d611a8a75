#include "lib/request/units.h"

#include "lib/util/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far past any machine, and small enough that sums and products of sizes cannot wrap. */
#define SIZE_LIMIT (UINT64_C(1) << 60)

static const char size_prefixes[] = "kmgtp";

/* Reads digits at *text and moves past them. A number too large to hold reads as UINT64_MAX. */
static size_t read_digits(const char **text, uint64_t *number)
{
    size_t length = strspn(*text, TEXT_DIGITS);

    *number = length ? strtoull(*text, NULL, 10) : 0;
    *text += length;
    return length;
}

int duration_parse(const char *text, uint64_t *seconds, struct errmsg *err)
{
    static const uint64_t weights[] = {1, 60, 3600, 86400};
    uint64_t fields[ARRAY_SIZE(weights)], fraction, total = 0;
    const char *at = text;
    size_t count = 0;

    for (;; at++) {
        if (count == ARRAY_SIZE(fields) || !read_digits(&at, &fields[count++]))
            goto malformed;
        if (*at != ':')
            break;
    }
    if (*at == '.') {
        total = *++at >= '5';
        if (!read_digits(&at, &fraction))
            goto malformed;
    }
    if (*at)
        goto malformed;
    for (size_t i = 0; i < count; i++)
        total += fields[i] > SECONDS_MAX ? SECONDS_MAX + 1 : fields[i] * weights[count - 1 - i];
    if (total > SECONDS_MAX)
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "%.80s is over the limit of 100 years; ask for less", text);
    *seconds = total;
    return 0;
malformed:
    return errmsg_set(
        err, STATUS_BAD_VALUE,
        "'%.80s' is not a time; write HH:MM:SS, like 36:00:00, or a number of seconds", text);
}

char *duration_format(uint64_t seconds, char text[UNITS_TEXT_SIZE])
{
    snprintf(text, UNITS_TEXT_SIZE, "%02" PRIu64 ":%02u:%02u", seconds / 3600,
             (unsigned)(seconds / 60 % 60), (unsigned)(seconds % 60));
    return text;
}

uint64_t size_times(uint64_t bytes, uint64_t count)
{
    return count && bytes > SIZE_LIMIT / count ? SIZE_LIMIT : bytes * count;
}

char *size_format(uint64_t bytes, char text[UNITS_TEXT_SIZE])
{
    size_t scale = 0;

    for (; bytes && bytes % 1024 == 0 && size_prefixes[scale]; scale++)
        bytes /= 1024;
    snprintf(text, UNITS_TEXT_SIZE, "%" PRIu64 "%.*sb", bytes, scale > 0,
             size_prefixes + (scale ? scale - 1 : 0));
    return text;
}

/* A fraction of unit, from its decimal digits, rounded up. */
static uint64_t fraction_of(uint64_t unit, const char *digits, size_t length)
{
    uint64_t part = 0;

    while (length--)
        part = (part + unit * (uint64_t)(digits[length] - '0') + 9) / 10;
    return part;
}

int size_parse(const char *text, uint64_t *bytes, char shown[UNITS_TEXT_SIZE], struct errmsg *err)
{
    const char *at = text, *decimals = NULL, *prefix = NULL;
    uint64_t whole, ignored, unit = 1;
    size_t digits = read_digits(&at, &whole), places = 0;
    bool words;

    if (*at == '.') {
        decimals = ++at;
        digits = places = read_digits(&at, &ignored);
    }
    at += strspn(at, TEXT_BLANKS);
    if (*at && (prefix = strchr(size_prefixes, tolower((unsigned char)*at)))) {
        unit <<= 10 * (prefix - size_prefixes + 1);
        at += strcasecmp(at + 1, "ib") == 0 ? 2 : 1;
    }
    words = strcasecmp(at, "w") == 0;
    if (!digits || (decimals && !prefix) || (*at && !words && strcasecmp(at, "b") != 0))
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "'%.80s' is not a size; write it like 512mb or 4gb", text);
    unit *= words ? 8 : 1;
    if (whole >= SIZE_LIMIT / unit)
        return errmsg_set(err, STATUS_BAD_VALUE, "%.80s is over the limit of 1023pb; ask for less",
                          text);
    *bytes = whole * unit + fraction_of(unit, decimals, places);
    if (decimals)
        size_format(*bytes, shown);
    else
        snprintf(shown, UNITS_TEXT_SIZE, "%" PRIu64 "%.*s%c", whole, prefix != NULL,
                 prefix ? prefix : "", words ? 'w' : 'b');
    return 0;
}

/* The moment that date names, or -1 if there is no such day or time. */
static time_t moment(struct tm date)
{
    struct tm normal = date;
    time_t when;

    normal.tm_isdst = -1;
    when = mktime(&normal);
    return normal.tm_mday == date.tm_mday && normal.tm_mon == date.tm_mon % 12 ? when : -1;
}

int date_parse(const char *text, time_t now, time_t *when, struct errmsg *err)
{
    size_t digits = strspn(text, TEXT_DIGITS), pairs = digits / 2;
    const char *tail = text + digits;
    int field[6] = {0}; /* from the right: minute, hour, day, month, year, century */
    uint64_t second = 0;
    struct tm date;

    if (digits % 2 || pairs < 2 || pairs > ARRAY_SIZE(field) ||
        (*tail && (*tail != '.' || strlen(tail) != 3 || !text_number(tail + 1, &second))))
        goto malformed;
    for (size_t i = 0; i < pairs; i++)
        field[i] = (tail[-2 - 2 * (int)i] - '0') * 10 + tail[-1 - 2 * (int)i] - '0';
    if (second > 59 || field[0] > 59 || field[1] > 23 || field[3] > 12 || !localtime_r(&now, &date))
        goto malformed;
    date.tm_sec = (int)second;
    date.tm_min = field[0];
    date.tm_hour = field[1];
    date.tm_mday = pairs > 2 ? field[2] : date.tm_mday;
    date.tm_mon = pairs > 3 ? field[3] - 1 : date.tm_mon;
    if (pairs > 4)
        date.tm_year = (pairs > 5 ? field[5] : 20) * 100 + field[4] - 1900;
    *when = moment(date);
    if (pairs == 2 && *when < now) {
        date.tm_mday++;
        date.tm_isdst = -1;
        *when = mktime(&date);
    }
    /* The 31st, or 29 February, may be several months or years away. */
    for (int tries = 0; (pairs == 3 || pairs == 4) && *when < now && tries < 8; tries++) {
        date.tm_mon += pairs == 3 ? 1 : 12;
        *when = moment(date);
    }
    if (*when >= 0)
        return 0;
malformed:
    return errmsg_set(
        err, STATUS_USAGE,
        "'%.80s' is not a date; write [[[[CC]YY]MM]DD]hhmm[.SS], like 1830 or 202701151830", text);
}
