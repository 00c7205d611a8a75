/* failure.h: this thread's last failure, which pbs_errno and pbs_geterrmsg() tell. */
#ifndef NODESPEC_FAILURE_H
#define NODESPEC_FAILURE_H

enum { FAILURE_MAX_TEXT = 1024 };

/* Returns number. */
int failure_set(int number, const char *message);
/* For a request that succeeded. pbs_errno stays as it is. */
void failure_forget(void);
/* The error's number for a command's exit status. */
int failure_number_of(int status);

#endif
