/* job_rows.h: qstat's two tables of jobs. The heading comes with the first row. */
#ifndef NODESPEC_JOB_ROWS_H
#define NODESPEC_JOB_ROWS_H

#include "lib/jobs/job.h"

extern struct row_style {
    bool long_names, hosts, comments, one_line;
} row_style;

void job_row_brief(const struct job *job);
void job_row_wide(const struct job *job); /* as for -a */

#endif
