/* written.h: qsub's options as they were written, on a command line or in directives. */
#ifndef NODESPEC_WRITTEN_H
#define NODESPEC_WRITTEN_H

#include "lib/options/table.h"
#include "lib/request/resources.h"
#include "lib/util/words.h"

#define DIRECTIVE_PREFIX "#PBS"

struct written_option {
    enum option_id id;
    const char *value; /* empty for an option that takes none */
    struct origin origin;
    struct written_option *next;
};

/* In the order written, with each attribute of -W as an option of its own. Starts as {0}. */
struct written_options {
    struct written_option *first, *last;
    size_t count;
    struct words operands; /* of a command line */
    bool after_dashes;     /* they all follow a "--" */
    unsigned fault_line;   /* of the directive that a failure is about; otherwise 0 */
};

/* Reads a command line, without the program's name. Values may be joined to their letters, and
 * options may follow the script. The words are borrowed. */
int written_from_command(struct pool *pool, const char *const *words, size_t count,
                         struct written_options *written, struct errmsg *err);
/* Reads the directives above the first command of a clean script. An empty prefix finds none. */
int written_from_script(struct pool *pool, const char *script, const char *prefix,
                        struct written_options *written, struct errmsg *err);

int written_add(struct pool *pool, struct written_options *written, enum option_id id,
                const char *value, struct origin origin, struct errmsg *err);
/* The last value of an option, or NULL. */
const char *written_find(const struct written_options *written, enum option_id id);

#endif
