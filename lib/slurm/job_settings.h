/* job_settings.h: what Slurm is told of one component when a waiting job is planned again. */
#ifndef NODESPEC_JOB_SETTINGS_H
#define NODESPEC_JOB_SETTINGS_H

#include "lib/plan/plan.h"
#include "lib/slurm/compat.h"

/* A string that is NULL, and a number that is 0, stays as the job has it. "" clears a list. */
struct job_settings {
    const char *partition, *qos, *account, *reservation, *licences;
    const char *features, *hosts, *excluded;
    const char *gpus_per_node, *gpus_per_task;
    struct geometry geometry; /* all of it counts, unless its tasks are 0 */
    uint32_t minutes;
    bool sets_memory;
    struct memory_rule memory; /* here 0 is all of a node's */
};

/* Slurm checks no limits on what an operator changes, and lifts them for good. So all that has
 * limits is asked in the owner's name, and only the rest in the controller's own. The updates
 * borrow from the settings. The first returns whether there is anything to ask. */
bool job_settings_for_owner(const struct job_settings *settings, job_desc_msg_t *update);
void job_settings_for_operator(const struct job_settings *settings, job_desc_msg_t *update);

/* As JSON, for a job's record. The results live in the pool, and are NULL on failure. */
char *job_settings_encode(const struct job_settings *settings, size_t count, struct pool *pool);
struct job_settings *job_settings_parse(struct pool *pool, const char *text, size_t count);

#endif
