/* split.h: cuts text into words at blanks, with quotes. Unlike a shell it expands nothing. */
#ifndef NODESPEC_SPLIT_H
#define NODESPEC_SPLIT_H

#include "lib/options/script.h"
#include "lib/util/words.h"

/* In the words of split_arguments(), stands for each '$' that was neither escaped nor in single
 * quotes. */
#define SPLIT_DOLLAR '\001'

/* Reads the directive at the cursor, with its continuation lines, and moves to the next line. A '#'
 * or "//" that starts a word starts a comment. Backslashes in a Windows path are part of it. */
int split_directive(struct pool *pool, struct script_cursor *cursor, const char *prefix,
                    struct words *words, struct errmsg *err);
/* Reads the value of -F. */
int split_arguments(struct pool *pool, const char *text, struct words *words, struct errmsg *err);

#endif
