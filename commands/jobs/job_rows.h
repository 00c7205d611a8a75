/* job_rows.h: qstat's two tables of jobs. The heading comes with the first row. */
#ifndef NODESPEC_JOB_ROWS_H
#define NODESPEC_JOB_ROWS_H

#include "lib/jobs/job_view.h"

extern struct row_style {
    bool long_names, hosts, comments, one_line;
} row_style;

void job_row_brief(const struct job_view *view);
void job_row_wide(const struct job_view *view); /* as for -a */

#endif
