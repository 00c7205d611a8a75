/* values.h: what qsub's options say, and the reading of each one's value. */
#ifndef NODESPEC_OPTIONS_VALUES_H
#define NODESPEC_OPTIONS_VALUES_H

#include "lib/options/written.h"
#include "lib/request/array.h"
#include "lib/request/depend.h"
#include "lib/request/request.h"
#include "lib/util/words.h"

#include <time.h>

enum { DEFAULT_UMASK = 077 };

enum join { JOIN_NONE, JOIN_TO_OUTPUT, JOIN_TO_ERROR };

enum choice { CHOICE_UNSET, CHOICE_NO, CHOICE_YES };

/* All strings are borrowed or live in the pool; one that was not given is NULL. */
struct options {
    struct request request; /* its name is NULL unless -N gave one */

    const struct written_option *given[OPT_COUNT]; /* the last use of each; NULL if there is none */
    /* Those that need reading: */
    time_t begin;
    struct array array;
    struct depend depend;
    int mail_events;
    uint32_t nice;
    unsigned umask;
    enum choice rerun;
    enum join join;
    bool blocks;
    bool keep_output, keep_error;
    struct words arguments; /* as split_arguments() gives them */
    struct words variables; /* as variables_parse() gives them */
    struct words shells;    /* each PATH or PATH@HOST */

    unsigned fault_line; /* of the directive that a failure is about; otherwise 0 */
};

/* Checks one option with the reader that the table names, and puts its meaning in options. A date
 * counts from now. */
int value_read(struct pool *pool, const struct written_option *option, time_t now,
               struct options *options, struct errmsg *err);

#endif
