/* report.h: the attributes of a job, queue, server or node, ready to be written in any format. */
#ifndef NODESPEC_REPORT_H
#define NODESPEC_REPORT_H

#include "lib/request/resources.h"
#include "lib/util/builder.h"

#include <time.h>

enum { REPORT_DATE_SIZE = 64 };
enum { REPORT_MAX_FIELDS = 1200 }; /* qmgr keeps up to 1,024 settings of one queue */

struct field {
    const char *name;
    const char *resource; /* the second half of a name such as Resource_List.nodes, or NULL */
    const char *value;
    bool is_date; /* the value is seconds since 1970 */
};

/* Its name and values are in the pool, and safe on a terminal and in XML. Running out of memory is
 * remembered in failed. */
struct report {
    struct pool *pool;
    const char *name;
    struct field fields[REPORT_MAX_FIELDS];
    size_t count;
    bool failed;
};

void report_begin(struct report *report, struct pool *pool, const char *name);
/* These leave out a NULL or empty text, and a date of 0. */
void report_add(struct report *report, const char *name, const char *resource, const char *text);
void report_date(struct report *report, const char *name, time_t when);
void report_dated(struct report *report, const char *name, const char *resource, time_t when);
void report_printf(struct report *report, const char *name, const char *resource,
                   const char *format, ...) __attribute__((format(printf, 4, 5)));
/* Adds what the builder holds, and discards it. */
void report_built(struct report *report, const char *name, struct builder *text);
void report_flag(struct report *report, const char *name, bool flag);
void report_resources(struct report *report, const char *name, const struct resources *set);
/* Adds a field of another report in the same pool. */
void report_copy(struct report *report, const struct field *field);
int report_end(const struct report *report, struct errmsg *err);

/* The value of a field, or NULL. */
const char *report_find(const struct report *report, const char *name, const char *resource);
/* The value for a reader, which for a date is written into text. */
const char *report_field_text(const struct field *field, char text[REPORT_DATE_SIZE]);

#endif
