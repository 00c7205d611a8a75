/* script.h: a job script as people save it, and the header of comments at its top. */
#ifndef NODESPEC_SCRIPT_H
#define NODESPEC_SCRIPT_H

#include "lib/util/errmsg.h"

#include <stdbool.h>
#include <stddef.h>

enum { SCRIPT_MAX_SIZE = 4000000 }; /* Slurm takes 4 MiB, and qsub adds a few lines */

/* Turns the length bytes of a file into a string with no BOM and with LF line ends, in place. text
 * has room for one byte more. It refuses what is empty, too long or not text. */
int script_clean(char *text, size_t length, struct errmsg *err);

/* The part of that which drops a BOM and makes each line end in LF. */
void script_clean_lines(char *text);

/* Walks a script line by line. Starts as {.at = script, .line = 1}. */
struct script_cursor {
    const char *at;
    unsigned line;
    bool past_header; /* a command has gone by */
};

/* Moves to the start of the next line, or to the end of the script. */
void script_next_line(struct script_cursor *cursor);
/* Moves to just after the prefix of the next directive. It stops at the first command unless
 * whole_script is set. Letter case is not compared: the caller decides what "#pbs" is. */
bool script_next_directive(struct script_cursor *cursor, const char *prefix, bool whole_script);

#endif
