/* lines.h: the lines of an old site's files, however they were saved. */
#ifndef NODESPEC_OLD_LINES_H
#define NODESPEC_OLD_LINES_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

/* Starts as {.pool = pool, .rest = text}. */
struct old_lines {
    struct pool *pool;
    const char *rest;
    unsigned number; /* of the line that was read last */
};

/* Copies the next line into the pool, without the blanks around it. A line ends in LF, CR LF or CR.
 * Returns 1, 0 after the last line, or -1 if memory runs out. */
int old_lines_next(struct old_lines *lines, char **line, struct errmsg *err);

/* Cuts off the next word, in place; NULL at the end or at a '#'. Blanks around '=' or after a comma
 * do not end a word, nor do those within double quotes. */
char *old_next_word(char **rest);

#endif
