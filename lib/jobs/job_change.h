/* job_change.h: what is to be asked of Slurm's controller. A change is worked out whole before any
 * of it is sent, so that one which we refuse has changed nothing. */
#ifndef NODESPEC_JOB_CHANGE_H
#define NODESPEC_JOB_CHANGE_H

#include "lib/jobs/job_controller.h"

/* Clients match these words. */
#define BAD_STATE "Request invalid for state of job: "

enum request_kind {
    REQUEST_UPDATE,
    REQUEST_KILL,
    REQUEST_SIGNAL,
    REQUEST_SUSPEND,
    REQUEST_RESUME,
    REQUEST_REQUEUE,
};

struct job_request {
    struct job_request *next;
    enum request_kind kind;
    struct jobid job;     /* the job, element or batch that it is for */
    const char *slurm_id; /* such as 12, 12+1, 12_3 or 12_[4-9] */
    job_desc_msg_t *update;
    int signal;
};

/* What a change leaves for the controller to judge: see job_verdict.h. */
struct job_ticket {
    uint32_t id;
    size_t count; /* of jobs and elements; 0 if there is nothing to wait for */
};

/* Starts as {0}. It lives in the pools of its jobs, and borrows the strings of its updates. */
struct job_change {
    struct job_request *first, *last;
    struct job_request *operator_check; /* NULL if the job's owner may do all of it */
    const char *operator_deed;
    struct job_ticket ticket;
};

/* An update that changes no field. */
job_desc_msg_t job_update_nothing(void);

/* Each of these only adds to the change. They take a job, an element or a batch of elements
 * (job_table.h); REQUEST_KILL takes a whole array too. */
int job_change_add(struct job_change *change, const struct job *job, enum request_kind kind,
                   int signal, struct errmsg *err);
/* The notes go with the update if they are not the job's; NULL leaves them as they are. */
int job_change_update(struct job_change *change, const struct job *job, job_desc_msg_t update,
                      const struct job_notes *notes, struct errmsg *err);
int job_change_component(struct job_change *change, const struct job *job, size_t component,
                         job_desc_msg_t update, struct errmsg *err);
/* Nothing is sent unless the caller is an operator. deed ends "only an operator may ...". */
int job_change_needs_operator(struct job_change *change, const struct job *job, const char *deed,
                              struct errmsg *err);

/* Sends the requests in turn, and leaves the change empty. An element of an array that has moved on
 * since it was loaded is passed over, unless all have. Any other failure stops it. */
int job_change_send(struct job_change *change, struct errmsg *err);

/* Whether a failure says only that the job is not in a state for the change. */
bool job_error_is_state(const struct errmsg *err);

#endif
