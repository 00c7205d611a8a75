/* sbatch_options.h: those of sbatch's own options that bear on a Torque-style job. */
#ifndef NODESPEC_SBATCH_OPTIONS_H
#define NODESPEC_SBATCH_OPTIONS_H

#include "lib/util/errmsg.h"
#include "lib/util/pool.h"

enum sbatch_option {
    SBATCH_ACCOUNT,
    SBATCH_ARRAY,
    SBATCH_BATCH,
    SBATCH_BEGIN,
    SBATCH_CHDIR,
    SBATCH_CONSTRAINT,
    SBATCH_CPUS_PER_TASK,
    SBATCH_DEPENDENCY,
    SBATCH_ERROR,
    SBATCH_EXCLUDE,
    SBATCH_EXCLUSIVE,
    SBATCH_EXPORT,
    SBATCH_GPUS,
    SBATCH_GPUS_PER_NODE,
    SBATCH_GPUS_PER_TASK,
    SBATCH_GRES,
    SBATCH_HELP,
    SBATCH_IGNORE_PBS,
    SBATCH_JOB_NAME,
    SBATCH_LICENSES,
    SBATCH_MAIL_TYPE,
    SBATCH_MAIL_USER,
    SBATCH_MEM,
    SBATCH_MEM_PER_CPU,
    SBATCH_MINCPUS,
    SBATCH_NICE,
    SBATCH_NODEFILE,
    SBATCH_NODELIST,
    SBATCH_NODES,
    SBATCH_NODESPEC,
    SBATCH_NO_REQUEUE,
    SBATCH_NTASKS,
    SBATCH_NTASKS_PER_NODE,
    SBATCH_OUTPUT,
    SBATCH_OVERCOMMIT,
    SBATCH_PARSABLE,
    SBATCH_PARTITION,
    SBATCH_QOS,
    SBATCH_REQUEUE,
    SBATCH_RESERVATION,
    SBATCH_TEST_ONLY,
    SBATCH_TIME,
    SBATCH_TMP,
    SBATCH_USAGE,
    SBATCH_VERSION,
    SBATCH_WAIT,
    SBATCH_WORKERS,
    SBATCH_WRAP,
    SBATCH_OPTION_COUNT
};

/* Starts as {0}. Read the sources in the order below: as in sbatch, a later one wins. */
struct sbatch_options {
    const char *value[SBATCH_OPTION_COUNT]; /* borrowed; NULL if not given, empty for a flag */
    bool heterogeneous;                     /* a ':' or "hetjob" starts another component */
};

/* The #SBATCH lines of a script. */
int sbatch_options_from_script(struct pool *pool, const char *script,
                               struct sbatch_options *options, struct errmsg *err);
/* The SBATCH_* among NAME=value entries. */
void sbatch_options_from_environment(const char *const *entries, size_t count,
                                     struct sbatch_options *options);
/* Arguments, without the program's name. Returns how many come before the script. */
size_t sbatch_options_from_words(const char *const *words, size_t count,
                                 struct sbatch_options *options);

const char *sbatch_option_name(enum sbatch_option option);

#endif
