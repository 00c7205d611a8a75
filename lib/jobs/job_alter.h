/* job_alter.h: changing jobs, and moving them to another queue. */
#ifndef NODESPEC_JOB_ALTER_H
#define NODESPEC_JOB_ALTER_H

#include "lib/jobs/job_action.h"
#include "lib/options/job_fields.h"
#include "lib/policy/policy.h"

/* What is not to change is NULL, 0 or false. */
struct alteration {
    struct job_fields fields; /* its array is a slot limit, such as "5"; "" is no dependency */
    struct resources resources;
    const char *priority, *mail_points; /* as given to -p and -m */
    struct depend depend; /* counts if fields has a dependency, for what Slurm lacks of it */
    /* This host's, which are loaded only for a change of walltime. */
    struct policy *(*policy)(struct errmsg *err);
    const struct inventory *(*inventory)(void);

    struct job_action steps[4]; /* for job_action_alter() */
};

/* These borrow their arguments. indexes are as in struct job_action. */
struct job_action job_action_alter(struct alteration *alteration, struct array indexes);
struct job_action job_action_move(const char *queue);

#endif
