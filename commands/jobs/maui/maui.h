/* maui.h: a job in Maui's words, for showq, checkjob and showstart. Texts last until the command
 * exits. */
#ifndef NODESPEC_MAUI_H
#define NODESPEC_MAUI_H

#include "commands/jobs/status.h"

/* A blocked job would not start even with all nodes free. */
enum standing { STANDING_ACTIVE, STANDING_IDLE, STANDING_BLOCKED, STANDING_ENDED };

enum standing maui_standing(const struct job *job);
const char *maui_state(const struct job *job); /* such as Running or UserHold */
const char *maui_id(const struct job *job);    /* without the server */
uint64_t maui_procs(const struct job *job);
const char *maui_reason(const struct job *job); /* why it waits; safe on a terminal */

const char *maui_duration(int64_t seconds); /* such as 00:59:58, 9:59:58 or 1:00:00:00 */
const char *maui_walltime(const struct job *job);
const char *maui_date(time_t time);
/* A user's text, safe on a terminal; "-" for NULL. */
const char *maui_text(const char *text);

/* Shows each job that an operand names. Returns the last failure's status, or 0. */
int maui_show_jobs(char *const *ids, size_t count, void (*show)(const struct job *job));

#endif
