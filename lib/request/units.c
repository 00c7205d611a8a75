#include "lib/request/units.h"

#include "lib/util/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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
        at++;
        if (*at >= '5')
            total = 1; /* rounded to the nearest second */
        if (!read_digits(&at, &fraction))
            goto malformed;
    }
    if (*at)
        goto malformed;
    /* Capping each field keeps the sum from overflowing, and still past the limit. */
    for (size_t i = 0; i < count; i++)
        total += MIN(fields[i], SECONDS_MAX + 1) * weights[count - 1 - i];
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
    char prefix[2] = "";

    for (const char *larger = size_prefixes; *larger && bytes && bytes % 1024 == 0; larger++) {
        bytes /= 1024;
        prefix[0] = *larger;
    }
    snprintf(text, UNITS_TEXT_SIZE, "%" PRIu64 "%sb", bytes, prefix);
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

struct size_unit {
    char prefix[2]; /* empty, or one of size_prefixes */
    char letter;    /* b for bytes, or w for Torque's words of 8 bytes */
    uint64_t bytes;
};

/* Reads what follows the number, such as "g", "GiB" or "mw". */
static bool read_unit(const char *text, struct size_unit *unit)
{
    const char *prefix = *text ? strchr(size_prefixes, tolower((unsigned char)*text)) : NULL;

    *unit = (struct size_unit){.letter = 'b', .bytes = 1};
    if (prefix) {
        unit->prefix[0] = *prefix;
        unit->bytes <<= 10 * (prefix - size_prefixes + 1);
        text++;
        if (strcasecmp(text, "ib") == 0)
            return true;
    }
    if (strcasecmp(text, "w") == 0) {
        unit->letter = 'w';
        unit->bytes *= 8;
        return true;
    }
    return !*text || strcasecmp(text, "b") == 0;
}

int size_parse(const char *text, uint64_t *bytes, char shown[UNITS_TEXT_SIZE], struct errmsg *err)
{
    const char *at = text, *decimals = NULL;
    uint64_t whole, ignored;
    size_t digits = read_digits(&at, &whole), places = 0;
    struct size_unit unit;

    if (*at == '.') {
        decimals = ++at;
        places = read_digits(&at, &ignored);
        digits = places; /* ".5gb" is a size, and "5.gb" is not */
    }
    at += strspn(at, TEXT_BLANKS);
    if (!read_unit(at, &unit) || !digits || (decimals && !unit.prefix[0]))
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "'%.80s' is not a size; write it like 512mb or 4gb", text);
    if (whole >= SIZE_LIMIT / unit.bytes)
        return errmsg_set(err, STATUS_BAD_VALUE, "%.80s is over the limit of 1023pb; ask for less",
                          text);
    *bytes = whole * unit.bytes + fraction_of(unit.bytes, decimals, places);
    if (decimals)
        size_format(*bytes, shown);
    else
        snprintf(shown, UNITS_TEXT_SIZE, "%" PRIu64 "%s%c", whole, unit.prefix, unit.letter);
    return 0;
}

/* The moment that date names, or -1 if there is no such day or time. */
static time_t moment(struct tm date)
{
    struct tm normal = date;
    time_t when;

    normal.tm_isdst = -1;
    when = mktime(&normal);
    /* mktime() would take 31 April for 1 May. */
    if (normal.tm_mday != date.tm_mday || normal.tm_mon != date.tm_mon % 12)
        return -1;
    return when;
}

/* The pairs of digits of a date, from the right. Those from DAY on may be left out. */
enum { MINUTE, HOUR, DAY, MONTH, YEAR, CENTURY, DATE_FIELDS };

struct written_date {
    int field[DATE_FIELDS];
    size_t count; /* of the fields that were written */
    int second;
};

static int two_digits(const char *text)
{
    return (text[0] - '0') * 10 + (text[1] - '0');
}

static bool read_date(const char *text, struct written_date *written)
{
    size_t digits = strspn(text, TEXT_DIGITS);
    const char *tail = text + digits;

    *written = (struct written_date){.field[CENTURY] = 20, .count = digits / 2};
    if (digits % 2 || written->count < DAY || written->count > DATE_FIELDS)
        return false;
    for (size_t i = 0; i < written->count; i++)
        written->field[i] = two_digits(tail - 2 * (i + 1));
    if (*tail) {
        if (*tail != '.' || strlen(tail) != 3 || !text_only(tail + 1, TEXT_DIGITS))
            return false;
        written->second = two_digits(tail + 1);
    }
    return written->second <= 59 && written->field[MINUTE] <= 59 && written->field[HOUR] <= 23 &&
           written->field[MONTH] <= 12;
}

/* The first moment from now on that has the written fields, or -1. A year is taken as it is. */
static time_t next_moment(const struct written_date *written, time_t now)
{
    struct tm date;
    time_t when;

    if (!localtime_r(&now, &date))
        return -1;
    date.tm_sec = written->second;
    date.tm_min = written->field[MINUTE];
    date.tm_hour = written->field[HOUR];
    if (written->count > DAY)
        date.tm_mday = written->field[DAY];
    if (written->count > MONTH)
        date.tm_mon = written->field[MONTH] - 1;
    if (written->count > YEAR)
        date.tm_year = written->field[CENTURY] * 100 + written->field[YEAR] - 1900;
    when = moment(date);
    if (when >= now || written->count > YEAR)
        return when;
    if (written->count == DAY) {
        date.tm_mday++;
        date.tm_isdst = -1;
        return mktime(&date);
    }
    /* The 31st, or 29 February, may be several months or years away. */
    for (int tries = 0; when < now && tries < 8; tries++) {
        date.tm_mon += written->count > MONTH ? 12 : 1;
        when = moment(date);
    }
    return when;
}

int date_parse(const char *text, time_t now, time_t *when, struct errmsg *err)
{
    struct written_date written;

    *when = read_date(text, &written) ? next_moment(&written, now) : -1;
    if (*when < 0)
        return errmsg_set(
            err, STATUS_USAGE,
            "'%.80s' is not a date; write [[[[CC]YY]MM]DD]hhmm[.SS], like 1830 or 202701151830",
            text);
    return 0;
}
