/* output.h: writes reports on the standard output, in one of Torque's formats. */
#ifndef NODESPEC_OUTPUT_H
#define NODESPEC_OUTPUT_H

#include "lib/jobs/job.h"
#include "lib/jobs/report.h"

enum output_format {
    OUTPUT_WRAPPED,
    OUTPUT_LINES,
    OUTPUT_XML,
    OUTPUT_LIBRARY, /* for libtorque: see libtorque/call.h */
};

enum output_subject { OUTPUT_JOBS, OUTPUT_QUEUES, OUTPUT_SERVER, OUTPUT_NODES };

void output_begin(enum output_format format, enum output_subject subject);
void output_report(const struct report *report);
void output_job(const struct job *job);
/* Returns status. */
int output_end(int status);

#endif
