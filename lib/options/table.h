/* table.h: what there is to know of each of qsub's options. The rows are in table.def. */
#ifndef NODESPEC_OPTIONS_TABLE_H
#define NODESPEC_OPTIONS_TABLE_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

enum option_id {
#define OPTION(id, ...) id,
#define REFUSED(id, ...) id,
#include "lib/options/table.def"
    OPT_COUNT
};

enum option_flag {
    OPTION_ADDS_UP = 1 << 0,           /* every use counts, and not only the last */
    OPTION_LIST = 1 << 1,              /* in a directive, blanks may stand beside its commas */
    OPTION_PAIRS = 1 << 2,             /* the same, and beside ':', '=' and '+' */
    OPTION_SHORT_FIELD = 1 << 3,       /* it goes into a field of SLURM_FIELD_MAX_TEXT bytes */
    OPTION_COMMAND_LINE_ONLY = 1 << 4, /* refused in a directive */
    OPTION_INTERACTIVE_ONLY = 1 << 5,  /* refused without -I */
    OPTION_ALTER = 1 << 6,             /* qalter may change it */
    OPTION_ALTER_WAITING = 1 << 7,     /* qalter may, until the job starts */
    OPTION_SBATCH_IGNORES = 1 << 8,    /* under sbatch it has no effect, and the user is told */
    OPTION_SBATCH_REFUSES = 1 << 9,    /* under sbatch the job would be wrong without it */
};

/* Such as "-a" or "-W depend". */
const char *option_spelling(enum option_id id);
/* Whether it has any of these flags. */
bool option_is(enum option_id id, unsigned flags);
bool option_takes_value(enum option_id id);
/* Whether it is written after -W. */
bool option_is_attribute(enum option_id id);
/* Why Slurm cannot honour it; NULL if it can. */
const char *option_refusal(enum option_id id);

/* The id for a letter other than W, or -1. */
int option_find(char letter);
/* The id for the NAME of -W NAME=VALUE, in any letter case. On failure returns -1 and fills err. */
int option_find_attribute(const char *name, struct errmsg *err);

/* The lines of --help for the options that have any of these flags, or with 0 for all. NULL if
 * memory runs out. */
char *option_help(struct pool *pool, unsigned flags);

#endif
