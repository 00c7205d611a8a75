/* job_story.h: what happened to a job, as the lines of Torque's logs and mail would tell it. */
#ifndef NODESPEC_JOB_STORY_H
#define NODESPEC_JOB_STORY_H

#include "lib/jobs/history.h"

/* The letters are those of Torque's logs. */
enum story_source { FROM_SERVER = 'S', FROM_SCHEDULER = 'L', FROM_ACCOUNTING = 'A' };

struct story_line {
    struct story_line *next;
    time_t when;
    enum story_source source;
    const char *text; /* safe on a terminal */
};

/* The lines are in order, and last as long as the job. past, which may be NULL, adds the job's
 * earlier runs and who deleted it. */
int job_story(const struct job *job, const struct past_job *past, const struct story_line **first,
              struct errmsg *err);

/* The body of the mail for a job that has begun, or else ended. NULL on failure. */
const char *job_letter(const struct job *job, bool begun, struct errmsg *err);

#endif
