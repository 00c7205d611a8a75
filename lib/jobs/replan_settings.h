/* replan_settings.h: for replan.c: how a job's new plan differs from what Slurm has. */
#ifndef NODESPEC_REPLAN_SETTINGS_H
#define NODESPEC_REPLAN_SETTINGS_H

#include "lib/jobs/job_controller.h"
#include "lib/slurm/job_settings.h"

struct replan_target {
    const struct record *old, *record;
    const struct resources *resources;
    const struct partition *partition;
    const struct plan *plan;
    const char *qos, *account; /* NULL for those that the job has */
};

/* Gives, for each component, the settings that make the change and those that take it back. Both
 * always hold the excluded nodes. They live in the job's pool. */
int replan_settings(const struct job *job, const struct replan_target *target,
                    struct job_settings **settings, struct job_settings **undo, struct errmsg *err);

/* Whether resources ask for memory, in any of the ways. */
bool replan_asks_memory(struct pool *pool, const struct resources *resources);

#endif
