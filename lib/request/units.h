/* units.h: Torque's ways to write a duration, a size and a date. */
#ifndef NODESPEC_UNITS_H
#define NODESPEC_UNITS_H

#include "lib/util/errmsg.h"

#include <stdint.h>
#include <time.h>

enum { UNITS_TEXT_SIZE = 32 };

#define MEGABYTE (UINT64_C(1) << 20)
#define SECONDS_MAX (UINT64_C(100) * 365 * 86400)

/* Reads [[[DD:]HH:]MM:]SS[.fraction]. */
int duration_parse(const char *text, uint64_t *seconds, struct errmsg *err);
/* Writes HH:MM:SS, with as many hours as it takes, and returns text. */
char *duration_format(uint64_t seconds, char text[UNITS_TEXT_SIZE]);

/* Reads a size such as 512, 4g, 1.5gb or 2mw, and writes it as Torque shows it. */
int size_parse(const char *text, uint64_t *bytes, char shown[UNITS_TEXT_SIZE], struct errmsg *err);
/* bytes * count, or if that is larger than any size that can be written, that size. */
uint64_t size_times(uint64_t bytes, uint64_t count);
/* Writes bytes in the largest unit that holds them exactly, and returns text. */
char *size_format(uint64_t bytes, char text[UNITS_TEXT_SIZE]);

/* Reads [[[[CC]YY]MM]DD]hhmm[.SS] in local time. What is left out is the next such moment. */
int date_parse(const char *text, time_t now, time_t *when, struct errmsg *err);

#endif
