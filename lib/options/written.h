/* written.h: qsub's options as they were written, on a command line or in directives. */
#ifndef NODESPEC_WRITTEN_H
#define NODESPEC_WRITTEN_H

#include "lib/request/resources.h"
#include "lib/util/words.h"

#define DIRECTIVE_PREFIX "#PBS"

struct setting {
    char letter;
    const char *value; /* empty for an option that takes none */
    struct origin origin;
    struct setting *next;
};

/* In the order written. Starts as {0}. */
struct settings {
    struct setting *first, *last;
    size_t count;
    struct words operands; /* of a command line */
    unsigned fault_line;   /* of the directive that a failure is about; otherwise 0 */
};

/* Reads a command line, without the program's name. Values may be joined to their letters, and
 * options may follow the script. The words are borrowed. */
int settings_from_command(struct pool *pool, const char *const *words, size_t count,
                          struct settings *settings, struct errmsg *err);
/* Reads the directives above the first command of a clean script. An empty prefix finds none. */
int settings_from_script(struct pool *pool, const char *script, const char *prefix,
                         struct settings *settings, struct errmsg *err);

int settings_add(struct pool *pool, struct settings *settings, char letter, const char *value,
                 struct origin origin, struct errmsg *err);
/* The last value of an option, or NULL. */
const char *settings_find(const struct settings *settings, char letter);

#endif
