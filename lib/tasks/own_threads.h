/* own_threads.h: whether a job's script sets OMP_NUM_THREADS itself.
 *
 * Such a script must run as under Torque, which gave the variable no value. Comparing its value
 * with ours cannot tell: the user may have chosen the same number, or written
 * ${OMP_NUM_THREADS:-1}. */
#ifndef NODESPEC_OWN_THREADS_H
#define NODESPEC_OWN_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define THREADS_VARIABLE "OMP_NUM_THREADS"

/* Starts as {0}. */
struct own_threads {
    uint32_t most; /* the largest count that is set, or 0 if none is */
};

/* Stands for a count that is no plain number. */
#define OWN_THREADS_UNKNOWN UINT32_MAX

/* Adds what one text does, in any shell and in the usual scripting languages. */
void own_threads_read(const char *text, struct own_threads *found);

/* Adds what the files do that a task's arguments name, the user's shell start-up files, and the
 * shell scripts that any of these name. entries are the job's NAME=value. A file that cannot be
 * read counts for nothing. */
void own_threads_find(char *const *arguments, size_t argument_count, const char *const *entries,
                      size_t count, struct own_threads *found);

#endif
