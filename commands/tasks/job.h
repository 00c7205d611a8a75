/* job.h: the job that a command runs in, from the variables that the SPANK plugin has set. */
#ifndef NODESPEC_TASKS_JOB_H
#define NODESPEC_TASKS_JOB_H

#include "lib/tasks/job_workers.h"
#include "lib/tasks/launcher.h"

/* Its members point to each other, so it must stay where it was read. */
struct running_job {
    struct record record;
    struct layout layout;
    struct job_workers workers;
};

/* On failure, as outside our jobs, fills err. What it reads lives in command_pool. */
int job_read(struct running_job *job, struct errmsg *err);
/* Ends the command if memory runs out. */
struct launcher *job_launcher(const struct running_job *job, const char *name,
                              struct listener listener);

/* The position of a host in the layout, or -1. A domain on either name does not count, unless it
 * tells two nodes apart. */
long job_find_host(const struct layout *layout, const char *host);
/* A task's status in the one byte of an exit status: a signal is told as a shell tells it. */
int job_exit_status(uint64_t task_status);

/* The NAME=value of this process, borrowed until one is next set. */
struct words job_environment(void);
/* The number in a variable, or 0. */
uint64_t job_number(const char *name);
/* The value of a variable, unless it is a default of ours. */
const char *job_users_value(const char *name);
void job_setenv(const char *name, const char *value);
/* Removes each variable of this process whose NAME=value keep() does not want. */
void job_filter_environment(bool (*keep)(const char *entry, const void *context),
                            const void *context);
/* Leaves this process the variables that Torque gives a task: those that the job started with. */
void job_keep_first_variables(void);
/* Gives this process a worker's variables, but for those that the user has set. */
void job_become(const struct job_workers *workers, const struct worker *worker);

/* Has this process, but no program that it starts, take no notice of a signal. */
void job_outlast_signal(int signal);
/* The same for those that qsig sends to all of a job's processes, for its programs to handle. */
void job_outlast_user_signals(void);

/* For a process that needs descriptors for each task or node, and for the children of one. */
void job_raise_file_limit(void);
void job_restore_file_limit(void);

#endif
