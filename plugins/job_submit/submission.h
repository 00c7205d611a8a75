/* submission.h: one Torque-style submission, over the calls that Slurm makes for its components.
 * The outcome of each call is submission->answer. */
#ifndef NODESPEC_SUBMISSION_H
#define NODESPEC_SUBMISSION_H

#include "lib/formats/exchange.h"
#include "lib/policy/resolve.h"
#include "lib/slurm/compat.h"
#include "plugins/job_submit/additions.h"

struct submission {
    struct pool pool;
    struct question question;
    struct answer answer;
    struct resolution resolution;
    bool has_judges;      /* other plugins see each component before submission_review() does */
    size_t component;     /* the one in hand */
    struct geometry sent; /* the counts that the client gave the first */
    /* Copies, whose strings are in the pool: the first component as it was passed on to the other
     * plugins, as it came back and as it was accepted, and a later one as it was passed on. */
    job_desc_msg_t leader_shown, leader_judged, leader, later_shown;
    struct addition additions[PLAN_MAX_COMPONENTS];
};

/* Decides on submission->question, for the first component, and shapes the job if it is accepted.
 */
void submission_begin(struct submission *submission, job_desc_msg_t *job);
/* Shapes the next component of an accepted job. If it is not the one planned, the answer changes.
 */
void submission_continue(struct submission *submission, job_desc_msg_t *job);
/* Where there are judges, follows each of those two, once they have seen the component. */
void submission_review(struct submission *submission, job_desc_msg_t *job);

#endif
