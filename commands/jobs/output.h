/* output.h: writes reports on the standard output, in one of Torque's or PBS Pro's formats. */
#ifndef NODESPEC_OUTPUT_H
#define NODESPEC_OUTPUT_H

#include "lib/jobs/dialect.h"
#include "lib/jobs/report.h"

enum output_format {
    OUTPUT_WRAPPED,
    OUTPUT_LINES,
    OUTPUT_XML,
    OUTPUT_JSON,
    OUTPUT_LIBRARY, /* for libtorque: see libtorque/call.h */
};

enum output_subject { OUTPUT_JOBS, OUTPUT_QUEUES, OUTPUT_SERVER, OUTPUT_NODES };

void output_begin(enum output_format format, enum output_subject subject);
void output_use_dialect(const struct dialect *dialect); /* otherwise Torque's */
/* Ends the command unless text, the value of -F, asks for JSON. */
void output_check_json(const char *text);
void output_report(const struct report *report);
void output_job(const struct job *job);
/* Returns status. */
int output_end(int status);

#endif
