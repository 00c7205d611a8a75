/* credentials.h: what Maui calls credentials: users, groups, accounts, QOS and classes (which are
 * queues), each with its limits, priority and share. */
#ifndef NODESPEC_IMPORT_CREDENTIALS_H
#define NODESPEC_IMPORT_CREDENTIALS_H

#include "commands/nodespec/import/site.h"
#include "lib/qmgr/qos_limits.h"

/* SYSTEM is Maui's SYSCFG, which holds for every job. */
enum credential_kind { USER, GROUP, ACCOUNT, CLASS, SYSTEM, QOS, CREDENTIAL_KINDS };

/* Lifts the limit that a credential would take from DEFAULT. */
#define UNLIMITED UINT64_MAX

/* A number of 0 and a NULL are not set. */
struct credential {
    enum credential_kind kind;
    const char *name; /* in lower case for an account or a QOS, as Slurm keeps it */
    bool configured;  /* Maui has settings for it */
    bool named;       /* some setting names it */
    struct qos_limits limits;
    struct old_setting *total_from[LIMIT_UNITS]; /* where limits.amount[LIMIT_TOTAL] came from */
    uint64_t idle_jobs, cpu_minutes, wall_minutes;
    double target; /* of fair share, in per cent */
    long priority;
    uint32_t factor; /* its priority as Slurm takes it */
    bool has_priority, preemptor, preemptee;
    const char *default_qos, *default_account;
    struct words qos, accounts; /* that it may use */
    struct words members;       /* of a group or an account */

    /* Of a user. */
    struct words groups;
    struct credential *home; /* the group that counts for limits; NULL if there is none */
    const char *logged_group;
    struct words logged_accounts;
    const char *admin_level;
    bool is_newcomer; /* stands for the users of home that the import does not know */
    /* Of an account. */
    struct credential *group; /* that it stands for */
    const char *parent;

    struct credential *next; /* of its kind */
};

struct credentials {
    struct credential *first[CREDENTIAL_KINDS], *last[CREDENTIAL_KINDS];
    struct credential defaults[CREDENTIAL_KINDS];
    void *index;
};

/* Fills site->credentials from Maui's settings. */
void credentials_read(struct site *site);
void credentials_release(struct site *site);

struct credential *credential_find(const struct site *site, enum credential_kind kind,
                                   const char *name); /* or NULL */
/* Adds it if it is new, with the settings of DEFAULT. */
struct credential *credential_get(struct site *site, enum credential_kind kind, const char *name);

/* Sets *limit to amount if that is stricter. */
void lower_limit(uint64_t *limit, uint64_t amount);

#endif
