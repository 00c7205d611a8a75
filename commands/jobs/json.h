/* json.h: reports as PBS Pro's JSON: one document on the standard output, written as they come. */
#ifndef NODESPEC_REPORT_JSON_H
#define NODESPEC_REPORT_JSON_H

#include "lib/jobs/report.h"

/* The reports go in an object under key. Running out of memory ends the command. */
void json_reports_begin(const char *key, const char *version, const char *server);
void json_reports_add(const struct report *report, bool is_first);
void json_reports_end(void);

#endif
