/* submission.h: one Torque-style submission, over the calls that Slurm makes for its components. */
#ifndef NODESPEC_SUBMISSION_H
#define NODESPEC_SUBMISSION_H

#include "lib/formats/exchange.h"
#include "lib/policy/resolve.h"
#include "lib/slurm/compat.h"

struct submission {
    struct pool pool;
    struct question question;
    struct answer answer;
    struct resolution resolution;
    job_desc_msg_t leader; /* what all components share; its strings are in the pool */
    size_t shaped;         /* components so far */
};

/* Decides on submission->question, for the first component, and shapes the job if it is accepted.
 * The outcome is submission->answer. */
void submission_begin(struct submission *submission, job_desc_msg_t *job);
/* Shapes the next component of an accepted job. If it is not the one planned, the answer changes.
 */
void submission_continue(struct submission *submission, job_desc_msg_t *job);

#endif
