/* doctor.h: the parts of nodespec doctor. */
#ifndef NODESPEC_DOCTOR_H
#define NODESPEC_DOCTOR_H

#include "lib/policy/policy.h"
#include "lib/slurm/compat.h"

enum severity {
    SEVERITY_OK,
    SEVERITY_WARNING, /* jobs run, but not as well or as safely as they could */
    SEVERITY_ERROR,   /* some jobs are refused, or never start */
};

/* Prints a finding, and its fix unless that is NULL. */
void doctor_report(enum severity severity, const char *finding, const char *fix);

void doctor_check_plugins(const slurm_conf_t *config);
/* components is the most that any queue's default has. */
void doctor_check_backfill(const slurm_conf_t *config, size_t components);
/* Returns the most components that any queue's default has. */
size_t doctor_check_queues(const struct policy *policy, const struct inventory *inventory);

void doctor_check_limits(const slurm_conf_t *config, const struct policy *policy);

#endif
