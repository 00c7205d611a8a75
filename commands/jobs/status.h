/* status.h: what the commands that watch and control jobs share. */
#ifndef NODESPEC_STATUS_H
#define NODESPEC_STATUS_H

#include "commands/common/command.h"
#include "lib/jobs/dialect.h"
#include "lib/jobs/filter.h"
#include "lib/jobs/history.h"
#include "lib/jobs/job_controller.h"
#include "lib/jobs/job_finder.h"
#include "lib/policy/policy.h"

extern struct job_reader status_reader;

/* command_begin(), for a command whose --version tells clients which dialect it speaks. */
void status_begin(int argc, char **argv, const char *usage);
/* Readies libslurm and the reader. Call it once the command line is known to be good. */
void status_connect(void);
/* Ends the command with the complaint, unless that is NULL, and then the first lines of usage. */
_Noreturn void status_usage(const char *usage, const char *complaint);

/* Each is loaded on first use. A broken policy gives NULL and fills err. */
struct policy *status_policy(struct errmsg *err);
const struct inventory *status_inventory(void);
const char *status_server(void);
/* The environment's, or else the site's. */
const struct dialect *status_dialect(void);
/* Ends the command if it was given one of the letters in all that is not among its dialect's own.
 * given has a flag for each character. */
void status_check_options(const bool *given, const char *own, const char *all);

/* The job lasts until the next call. A controller that does not answer ends the command. */
bool finder_find(struct finder *finder, struct jobid id, struct slurm_job *job);
void finder_load(struct finder *finder, struct job_scope scope);

/* The job lasts until the next call of either. */
struct job status_job(const struct slurm_job *source);
struct job status_past_job(const struct past_job *source);
/* Fails in PBS Pro's words if the job has finished. It calls status_job(). */
int status_refuse_finished(const struct slurm_job *source, struct errmsg *err);

/* filter_add(), but a condition that is not good ends the command. */
void status_filter(struct filter *filter, const char *name, const char *resource,
                   enum relation relation, const char *value);

/* The queue in "queue@server"; NULL if there is only a server. */
const char *status_queue_name(const char *destination);

#endif
