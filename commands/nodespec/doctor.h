/* doctor.h: the findings of nodespec doctor, and the checks that make them. */
#ifndef NODESPEC_DOCTOR_H
#define NODESPEC_DOCTOR_H

#include "lib/policy/policy.h"
#include "lib/slurm/compat.h"

enum severity {
    SEVERITY_OK,
    SEVERITY_WARNING, /* jobs run, but not as well or as safely as they could */
    SEVERITY_ERROR,   /* some jobs are refused, never start, or pass a limit on running jobs */
};

/* Prints a finding, and its fix unless that is NULL. */
void doctor_report(enum severity severity, const char *finding, const char *fix);
/* The same for a fix of several steps. */
void doctor_report_steps(enum severity severity, const char *finding, const struct words *steps);

/* All that the controller has told. */
struct doctor_site {
    const slurm_conf_t *config;
    struct policy *policy;
    const struct inventory *inventory;
    const partition_info_msg_t
        *partitions;            /* for what the inventory leaves out: who may use them */
    const struct queue *queues; /* the policy's, then the partitions */
    size_t queue_count;
};

/* One queue under examination. partition is NULL for a routing queue. */
struct doctor_queue {
    const struct doctor_site *site;
    const struct queue *queue, *server;
    const struct partition *partition;
    const partition_info_t *info; /* of that partition; NULL if it has just gone */
};

/* Puts the queue's name before the finding. */
void doctor_report_queue(const struct doctor_queue *check, enum severity severity,
                         const char *finding, const char *fix);

/* doctor_slurm.c. components is the most that any queue's default has. */
void doctor_check_plugins(const slurm_conf_t *config);
void doctor_check_backfill(const slurm_conf_t *config, size_t components);

/* doctor_policy.c. Returns the most components that any queue's default has. */
size_t doctor_check_queues(const struct doctor_site *site);

/* doctor_limits.c */
void doctor_check_queue_limits(const struct doctor_queue *check);
void doctor_check_limits(const struct doctor_site *site);

/* doctor_accounts.c */
void doctor_check_queue_accounts(const struct doctor_queue *check);
void doctor_check_accounting(const struct doctor_site *site);

/* doctor_settings.c */
void doctor_check_settings(const struct doctor_site *site);

/* doctor_nodes.c */
void doctor_check_nodes(const struct doctor_site *site);

#endif
