/* accounting.h: a site's qualities of service (QOS) and associations, with their limits. An
 * association is an account, or a user's membership of one. */
#ifndef NODESPEC_ACCOUNTING_H
#define NODESPEC_ACCOUNTING_H

#include "lib/util/errmsg.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The licence that the first component of each job takes, so that a limit on it counts jobs. */
#define JOB_LICENCE "job"

/* Under sacctmgr's names for a QOS. An association's MaxJobs and MaxSubmitJobs are those per user.
 */
enum limit_kind {
    LIMIT_GRP_JOBS,
    LIMIT_JOBS_PER_USER,
    LIMIT_JOBS_PER_ACCOUNT,
    LIMIT_GRP_SUBMIT_JOBS,
    LIMIT_SUBMIT_JOBS_PER_USER,
    LIMIT_SUBMIT_JOBS_PER_ACCOUNT,
    LIMIT_WALL, /* in minutes */
    LIMIT_GRP_TRES,
    LIMIT_TRES_PER_USER,
    LIMIT_TRES_PER_ACCOUNT,
    LIMIT_TRES_PER_JOB,
    LIMIT_TRES_PER_NODE,
    LIMIT_TRES_MINUTES_PER_JOB,
    LIMIT_GRP_TRES_RUN_MINUTES,
    LIMIT_MIN_TRES,
    LIMIT_KINDS
};

struct limit {
    enum limit_kind kind;
    const char *tres; /* such as cpu, mem (in MB), node, gres/gpu or license/job; else NULL */
    uint64_t value;
};

/* Only those that are set. */
struct limits {
    const struct limit *item;
    size_t count;
};

struct qos {
    const char *name;
    struct limits limits;
    bool passes_max_time, passes_max_nodes, passes_min_nodes; /* of the job's partition */
    bool overrides_partition_qos;
    bool denies_on_limit; /* Slurm itself refuses a job that is past a limit */
    bool is_preemptable;  /* where Slurm preempts by QOS */
    const bool *preempts; /* for each QOS; NULL if it preempts none */
    double limit_factor;  /* on an association's limits of TRES; 0 if there is none */
};

struct association {
    const char *user; /* NULL in an account's own */
    uint32_t uid;
    bool is_default; /* its account is the user's default */
    const char *account;
    const char *partition; /* NULL unless it is for that one alone */
    const char *default_qos;
    const bool *may_use;              /* for each of the site's QOS; NULL if it may use none */
    const struct association *parent; /* NULL for the root, and where Slurm keeps it private */
    struct limits limits;
};

/* {0} is a site with no accounting. */
struct accounting {
    bool enforces_limits;
    /* Both are false for a reader from whom Slurm hides other users' associations. */
    bool enforces_associations, enforces_qos;
    uint64_t digest; /* changes when any limit does */
    const struct qos *qos;
    size_t qos_count;
    /* The users' associations, in two orders that accounting_sort() makes. */
    const struct association **by_user, **by_uid;
    size_t association_count;
};

void accounting_sort(struct accounting *accounting);

/* Each returns NULL if there is none. Names of accounts and QOS are matched in any letter case. */
const struct qos *accounting_qos(const struct accounting *accounting, const char *name);
/* The one that a job would have. A NULL account asks for the user's default. */
const struct association *accounting_association(const struct accounting *accounting,
                                                 const char *user, const char *account,
                                                 const char *partition);
const char *accounting_user_name(const struct accounting *accounting, uint32_t uid);
bool association_may_use(const struct accounting *accounting, const struct association *association,
                         const struct qos *qos);
/* Whether Slurm itself would take a job of this user, account and QOS; the last two may be NULL. */
int accounting_check_job(const struct accounting *accounting, const char *user, const char *account,
                         const char *qos, const char *partition, struct errmsg *err);
const struct limit *limits_get(const struct limits *limits, enum limit_kind kind, const char *tres);

#endif
