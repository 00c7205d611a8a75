/* options.h: what qsub's options mean, once directives and command line are merged. */
#ifndef NODESPEC_OPTIONS_H
#define NODESPEC_OPTIONS_H

#include "lib/options/written.h"
#include "lib/request/array.h"
#include "lib/request/depend.h"
#include "lib/request/request.h"
#include "lib/util/words.h"

#include <time.h>

enum { OPTION_LETTERS = 128, DEFAULT_UMASK = 077 };

enum join { JOIN_NONE, JOIN_TO_OUTPUT, JOIN_TO_ERROR };

/* All strings are borrowed or live in the pool; one that was not given is NULL. */
struct options {
    struct request request; /* its name is NULL unless -N gave one */

    /* For each letter but l and W, the setting that counts. */
    const struct written_option *option[OPTION_LETTERS];
    /* Those that need reading: */
    time_t begin;
    struct array array;
    struct depend depend;
    int mail_events;
    uint32_t nice;
    unsigned umask;
    enum join join;
    bool keep_output, keep_error;
    struct words arguments; /* as split_arguments() gives them */
    struct words variables; /* as variables_parse() gives them */
    struct words shells;    /* each PATH or PATH@HOST */

    unsigned fault_line; /* of the directive that a failure is about; otherwise 0 */
};

/* A later setting replaces an earlier one, and the command line replaces directives; -l and -W do
 * so name by name. Only what then counts is checked. Needs no cluster and no file. */
int options_read(struct pool *pool, const struct written_options *directives,
                 const struct written_options *command, time_t now, struct options *options,
                 struct errmsg *err);

/* The value of an option: empty for one that takes none, NULL if it was not given. */
const char *options_value(const struct options *options, char letter);

#endif
