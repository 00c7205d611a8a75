/* dialect.h: how PBS Pro's status commands differ from Torque's. Jobs and nodes are reported in
 * Torque's terms, and then put into the dialect. */
#ifndef NODESPEC_DIALECT_H
#define NODESPEC_DIALECT_H

#include "lib/jobs/job.h"
#include "lib/jobs/report.h"

#define DIALECT_VARIABLE "NODESPEC_DIALECT"

/* A table of jobs with six columns. Ids are never cut. */
struct brief_table {
    const char *heading;
    size_t id_width, name_width, user_width, queue_width;
};

struct dialect {
    const char *name;
    const char *version; /* as pbs_version; NULL for Torque's own */
    /* The letters of the options that only this dialect has. */
    const char *qstat_options, *qselect_options, *pbsnodes_options;
    /* -x is not XML, but adds the finished jobs, which are otherwise left out. An array is listed
     * as itself unless its elements are asked for, and then beside them. */
    bool has_history;
    const char *states; /* the letters of all */
    char finished_state, begun_array_state;
    bool counts_cpus;   /* exec_host has HOST/0*CPUS, and jobs and nodes have ncpus */
    int deleted_status; /* 0 for Torque's, which a job that never started lacks */
    const struct renaming *attributes;
    const struct renumbering *exit_statuses;
    struct brief_table brief, wide_brief;
};

extern const struct dialect dialect_torque, dialect_pbspro;

/* On failure returns NULL and fills err. */
const struct dialect *dialect_find(const char *name, struct errmsg *err);

char dialect_state(const struct dialect *dialect, const struct job *job);
/* Turns the dialect's letters for states into the model's, in place. */
void dialect_read_states(const struct dialect *dialect, char *states);

/* job_report() in the dialect. With nested, each variable is a field of its own, as JSON has it. */
int dialect_job_report(const struct dialect *dialect, const struct job *job, bool nested,
                       struct report *report, struct errmsg *err);

#endif
