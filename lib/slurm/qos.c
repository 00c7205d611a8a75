#include "lib/slurm/qos.h"

#include "lib/slurm/compat.h"
#include "lib/slurm/error.h"
#include "lib/util/text.h"

#include <slurm/slurmdb.h>

/* The types of lists and their iterators differ by release. Freeing a list frees its iterators. */
static void *first_position(void *list)
{
    return list ? slurm_list_iterator_create(list) : NULL;
}

static void *next_item(void *position)
{
    return position ? slurm_list_next(position) : NULL;
}

int qos_list(struct pool *pool, struct words *all, struct words *lenient, struct errmsg *err)
{
    assoc_mgr_info_request_msg_t request = {.flags = ASSOC_MGR_INFO_FLAG_QOS};
    assoc_mgr_info_msg_t *reply = NULL;
    int result = error_check(slurm_load_assoc_mgr_info(&request, &reply), err);
    void *position = first_position(reply ? reply->qos_list : NULL);

    for (const slurmdb_qos_rec_t *qos; result == 0 && (qos = next_item(position));) {
        const char *name = pool_strdup(pool, qos->name);

        if (words_add(all, pool, name) < 0 ||
            (!(qos->flags & QOS_FLAG_DENY_LIMIT) && words_add(lenient, pool, name) < 0))
            result = errmsg_nomem(err);
    }
    slurm_free_assoc_mgr_info_msg(reply);
    return result;
}

/* As Slurm picks it: the association's default, or else its only one. 0 if it has neither. */
static uint64_t default_id(const assoc_mgr_info_msg_t *reply, const char *user, const char *account,
                           const char *partition)
{
    void *position = first_position(reply->assoc_list);
    const slurmdb_assoc_rec_t *own = NULL;

    for (const slurmdb_assoc_rec_t *assoc; (assoc = next_item(position));)
        if (text_equal(assoc->user, user) && text_equal(assoc->acct, account) &&
            (assoc->partition ? text_equal(assoc->partition, partition) : !own))
            own = assoc;
    if (!own || own->def_qos_id || !own->qos_list || slurm_list_count(own->qos_list) != 1)
        return own ? own->def_qos_id : 0;
    return text_number_or_zero(next_item(first_position(own->qos_list)));
}

const char *qos_default(struct pool *pool, const char *user, const char *account,
                        const char *partition, struct errmsg *err)
{
    assoc_mgr_info_request_msg_t request = {.flags =
                                                ASSOC_MGR_INFO_FLAG_ASSOC | ASSOC_MGR_INFO_FLAG_QOS,
                                            .user_list = slurm_list_create(NULL)};
    assoc_mgr_info_msg_t *reply = NULL;
    const char *name = NULL;

    slurm_list_append(request.user_list, (char *)user);
    if (error_check(slurm_load_assoc_mgr_info(&request, &reply), err) == 0) {
        void *position = first_position(reply->qos_list);
        uint64_t id = default_id(reply, user, account, partition);
        const slurmdb_qos_rec_t *qos;

        while ((qos = next_item(position)) && qos->id != id)
            continue;
        if (!(name = pool_strdup(pool, qos ? qos->name : "normal")))
            errmsg_nomem(err);
    }
    slurm_free_assoc_mgr_info_msg(reply);
    slurm_list_destroy(request.user_list);
    return name;
}
