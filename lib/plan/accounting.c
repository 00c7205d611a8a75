#include "lib/plan/accounting.h"

#include "lib/util/text.h"

#include <stdlib.h>
#include <strings.h>

static const struct association *pointed_to(const void *pointer)
{
    return *(const struct association *const *)pointer;
}

static int compare_users(const void *a, const void *b)
{
    return strcasecmp(pointed_to(a)->user, pointed_to(b)->user);
}

static int compare_uids(const void *a, const void *b)
{
    return (pointed_to(a)->uid > pointed_to(b)->uid) - (pointed_to(a)->uid < pointed_to(b)->uid);
}

void accounting_sort(struct accounting *accounting)
{
    size_t count = accounting->association_count;

    if (!count)
        return;
    qsort(accounting->by_user, count, sizeof(struct association *), compare_users);
    qsort(accounting->by_uid, count, sizeof(struct association *), compare_uids);
}

const struct qos *accounting_qos(const struct accounting *accounting, const char *name)
{
    for (size_t i = 0; name && i < accounting->qos_count; i++)
        if (strcasecmp(accounting->qos[i].name, name) == 0)
            return &accounting->qos[i];
    return NULL;
}

/* Returns how many associations the user has. They follow each other from *first on. */
static size_t find_user(const struct accounting *accounting, const char *user,
                        const struct association ***first)
{
    const struct association *key = &(struct association){.user = user};
    const struct association **all = accounting->by_user, **end;

    if (!user || !accounting->association_count)
        return 0;
    *first = bsearch(&key, all, accounting->association_count, sizeof(struct association *),
                     compare_users);
    if (!*first)
        return 0;
    end = *first;
    while (*first > all && compare_users(*first - 1, &key) == 0)
        (*first)--;
    while (end < all + accounting->association_count && compare_users(end, &key) == 0)
        end++;
    return (size_t)(end - *first);
}

const struct association *accounting_association(const struct accounting *accounting,
                                                 const char *user, const char *account,
                                                 const char *partition)
{
    const struct association **own = NULL, *for_any_partition = NULL;
    size_t count = find_user(accounting, user, &own);

    for (size_t i = 0; i < count; i++) {
        bool is_wanted = account ? strcasecmp(own[i]->account, account) == 0 : own[i]->is_default;

        if (!is_wanted)
            continue;
        if (!own[i]->partition)
            for_any_partition = own[i];
        else if (strcasecmp(own[i]->partition, partition) == 0)
            return own[i];
    }
    return for_any_partition;
}

const char *accounting_user_name(const struct accounting *accounting, uint32_t uid)
{
    const struct association *key = &(struct association){.uid = uid};
    const struct association **found;

    if (!accounting->association_count)
        return NULL;
    found = bsearch(&key, accounting->by_uid, accounting->association_count,
                    sizeof(struct association *), compare_uids);
    return found ? (*found)->user : NULL;
}

bool association_may_use(const struct accounting *accounting, const struct association *association,
                         const struct qos *qos)
{
    return association->may_use && association->may_use[qos - accounting->qos];
}

int accounting_check_job(const struct accounting *accounting, const char *user, const char *account,
                         const char *qos, const char *partition, struct errmsg *err)
{
    const struct association *own = accounting_association(accounting, user, account, partition);
    const struct qos *wanted = accounting_qos(accounting, qos);

    if (!accounting->enforces_associations)
        return 0;
    if (!own && account)
        return errmsg_set(err, STATUS_DENIED,
                          "account: Slurm does not have %.80s in the account %.80s; run sacctmgr "
                          "add user %.80s Account=%.80s",
                          user, account, user, account);
    if (!own)
        return errmsg_set(err, STATUS_DENIED,
                          "account: Slurm has none for %.80s; run sacctmgr add user %.80s "
                          "Account=NAME",
                          user, user);
    if (!qos)
        return 0;
    if (!wanted)
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "qos: Slurm has none named %.80s; run sacctmgr add qos %.80s", qos, qos);
    if (accounting->enforces_qos && !association_may_use(accounting, own, wanted))
        return errmsg_set(err, STATUS_DENIED,
                          "qos: the account %.80s may not use %.80s; run sacctmgr modify account "
                          "%.80s set QOS+=%.80s",
                          own->account, qos, own->account, qos);
    return 0;
}

const struct limit *limits_get(const struct limits *limits, enum limit_kind kind, const char *tres)
{
    for (size_t i = 0; i < limits->count; i++)
        if (limits->item[i].kind == kind && text_equal(limits->item[i].tres, tres))
            return &limits->item[i];
    return NULL;
}
