/* job_report.h: all of a job's attributes, as qstat -f names them. */
#ifndef NODESPEC_JOB_REPORT_H
#define NODESPEC_JOB_REPORT_H

#include "lib/jobs/job.h"
#include "lib/jobs/report.h"

/* The report lasts as long as the job. */
int job_report(const struct job *job, struct report *report, struct errmsg *err);

/* What its Variable_List holds. */
struct job_variables {
    struct job_variable {
        const char *name, *value;
    } item[6];
    size_t count;
};

struct job_variables job_variables(const struct job *job);

#endif
