/* input.h: qsub's arguments and script, for each command that takes them. */
#ifndef NODESPEC_INPUT_H
#define NODESPEC_INPUT_H

#include "lib/options/options.h"

#include <stdio.h>

struct input {
    struct options options; /* its request has a name */
    const char *path;       /* of the script; NULL for the standard input */
    const char *script;     /* clean, and filtered; NULL if none was read */
    bool is_program;        /* the script was made for "-- PROGRAM ARGUMENT..." */
};

/* Reads the arguments after argv[0], and the script they name, which goes through the site's submit
 * filter. If they name none, a batch job's script comes from the standard input, provided that
 * use_stdin is set. A fault ends the command.
 */
void input_read(int argc, char **argv, bool use_stdin, struct input *input);

/* The clean text of a script; a NULL path is the standard input. *raw, unless raw is NULL, is the
 * text as it was. A fault ends the command. */
const char *input_script(const char *path, const char **raw);

/* Reads a stream up to one byte past the limit on scripts, leaving room for script_clean(). Returns
 * NULL and fills err on failure. */
char *input_slurp(struct pool *pool, FILE *stream, size_t *length, struct errmsg *err);

#endif
