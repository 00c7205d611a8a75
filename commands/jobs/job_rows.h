/* job_rows.h: qstat's two tables of jobs. The heading comes with the first row. */
#ifndef NODESPEC_JOB_ROWS_H
#define NODESPEC_JOB_ROWS_H

#include "lib/jobs/dialect.h"

struct row_style {
    const struct dialect *dialect;
    bool wide, long_names, hosts, comments, one_line;
    bool expected_starts; /* in place of the elapsed time */
};

void job_rows_begin(struct row_style style);
void job_row_brief(const struct job *job);
void job_row_wide(const struct job *job); /* as for -a */

#endif
