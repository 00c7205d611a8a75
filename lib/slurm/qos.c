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
