/* job_fields.h: those of qsub's options that Slurm has a field of its own for. Only
 * job_fields_to_arguments() and lib/slurm/job_descriptor.h know how Slurm spells them. */
#ifndef NODESPEC_JOB_FIELDS_H
#define NODESPEC_JOB_FIELDS_H

#include "lib/options/options.h"
#include "lib/options/sbatch_options.h"

/* What was not given is NULL, 0 or false. It borrows its strings. */
struct job_fields {
    const char *name, *account;
    const char *array, *dependency; /* in Slurm's form */
    const char *mail_users;
    bool has_mail_events;
    int mail_events; /* of enum mail_event */
    bool has_nice;
    uint32_t nice;
    time_t begin;
    enum choice requeue;
    bool hold;
    bool outlives_nodes;
};

/* The dependency is as written: whether its jobs exist is for the caller to find out. */
struct job_fields job_fields_of(const struct options *options);
/* Clears each field that one of sbatch's own options gives, as those win. */
void job_fields_yield(struct job_fields *fields, const struct sbatch_options *own);
/* Adds options for sbatch or salloc to argv. Returns -1 if memory runs out. */
int job_fields_to_arguments(const struct job_fields *fields, struct pool *pool, struct words *argv);

#endif
