/* status.h: what the commands that watch and control jobs share. */
#ifndef NODESPEC_STATUS_H
#define NODESPEC_STATUS_H

#include "commands/common/command.h"
#include "lib/jobs/job_view.h"
#include "lib/policy/policy.h"

extern struct viewer status_viewer;

/* Readies libslurm and the viewer. Call it once the command line is known to be good. */
void status_connect(void);
/* Ends the command with the complaint, unless that is NULL, and then the first lines of usage. */
_Noreturn void status_usage(const char *usage, const char *complaint);

/* Each is loaded on first use. A broken policy gives NULL and fills err. */
struct policy *status_policy(struct errmsg *err);
const struct inventory *status_inventory(void);
const char *status_server(void);

/* Finds the jobs that operands name, each by a call of its own or, where they are many, all by one.
 * Starts as {.expected = how many operands, .hosts = as in struct job_scope}. */
struct finder {
    size_t expected;
    bool hosts, has_all;
    struct job_table table;
};

/* The job lasts until the next call. A controller that does not answer ends the command. */
bool finder_find(struct finder *finder, struct jobid id, struct job *job);
void finder_load(struct finder *finder, struct job_scope scope);

struct job_view status_view(const struct job *job);

/* The queue in "queue@server"; NULL if there is only a server. */
const char *status_queue_name(const char *destination);

/* Whether a list with commas holds name. "@host" after an entry does not count. */
bool status_list_has(const char *list, const char *name);

#endif
