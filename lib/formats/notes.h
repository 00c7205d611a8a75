/* notes.h: what qalter and qhold changed and Slurm has no field for, and what a command asks of the
 * controller. The notes follow the user's own text in the job's comment. The owner can write
 * anything there, so no queue or limit rests on them. Later releases must read them: add keys, and
 * change none. */
#ifndef NODESPEC_NOTES_H
#define NODESPEC_NOTES_H

#include "lib/formats/record.h"

#include <stdint.h>

enum { COMMENT_MAX = 1024 }; /* bytes; Slurm's limit */

struct job_notes {
    const char *queue, *partition; /* of a move by release 0.1, until the pass has recorded it */
    uint64_t walltime;             /* seconds; holds while it rounds up to Slurm's limit */
    const char *account;           /* where Slurm, having no database, ignores a change */
    const char *priority;          /* as given to -p, which Slurm holds only as a nice value */
    const char *undelivered;       /* where the starter kept output that it could not deliver */
    bool user_hold;                /* lies under a system hold, as Slurm keeps only one */
    const char *change;      /* awaits the controller's verdict; as change_encode() writes it */
    const char *mail_points; /* as given to -m, which Slurm holds only in part */
};

/* A comment that is NULL, or has no notes that can be read, gives {0}. */
struct job_notes job_notes_read(struct pool *pool, const char *comment);
/* Whether a comment, which may be NULL, looks as if it had a change. Quick, and may err towards
 * yes. */
bool job_notes_ask_change(const char *comment);
/* The comment with these notes in place of its old ones. NULL if memory runs out. */
char *job_notes_write(struct pool *pool, const char *comment, const struct job_notes *notes);

/* These two say what holds now, given what Slurm has. record is NULL for a job that has none. */
const char *job_notes_queue(const struct job_notes *notes, const struct record *record,
                            const char *partition);
/* Seconds; 0 if there is no limit. */
uint64_t job_notes_walltime(const struct job_notes *notes, const struct record *record,
                            uint32_t minutes);

#endif
