/* ask.h: the starter's dealings with Slurm, which starter-slurm carries out. */
#ifndef NODESPEC_STARTER_ASK_H
#define NODESPEC_STARTER_ASK_H

#include "lib/start/brief.h"

#include <time.h>

/* starter-slurm JOB VERB [ARGUMENT] */
#define VERB_JOIN "join"               /* readies the job's other nodes */
#define VERB_REQUEUE "requeue"         /* fails if the job cannot be run again */
#define VERB_IS_RUNNING "is-running"   /* fails if Slurm is ending it */
#define VERB_IS_ENDING "is-ending"     /* the reverse; both fail if there is no answer */
#define VERB_END_TIME "end-time"       /* prints when its time is up */
#define VERB_SIGNAL "signal"           /* NUMBER, to the job's first starter */
#define VERB_SPARE_MAIL "spare-mail"   /* its failure is its own, and no abort */
#define VERB_UNDELIVERED "undelivered" /* TEXT, for qstat -f */

/* Returns whether it succeeded. argument may be NULL. */
bool ask(const struct brief *brief, const char *verb, const char *argument);
/* Returns 0 if the controller did not answer. */
time_t ask_end_time(const struct brief *brief);

#endif
