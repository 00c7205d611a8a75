/* remote_call.h: the arguments that programs give to what they take for rsh or ssh. */
#ifndef NODESPEC_REMOTE_CALL_H
#define NODESPEC_REMOTE_CALL_H

#include "commands/tasks/job.h"

enum { REMOTE_FAILED = 255 }; /* as in ssh, so that it differs from most commands' statuses */

struct remote_call {
    size_t node;             /* a position in the layout */
    struct task_range range; /* one slot of that node */
    struct words words;      /* of the command */
    bool for_shell;          /* a shell reads the words; otherwise they are a program's arguments */
    bool no_input;
};

/* Reads the job too. A fault ends the command. Arguments that are meant for srun run that. */
void remote_call_read(int argc, char **argv, struct running_job *job, struct remote_call *call);
/* The program that runs the command, with its arguments. shell ends with NULL, and gets -c. */
struct words remote_call_argv(const struct remote_call *call, const char *const *shell);

/* Writes a message's output or notice to this process's streams. If it tells of the command's end
 * or loss, sets *status to what this process should exit with. */
void remote_call_hear(void *status, const struct message *message);

#endif
