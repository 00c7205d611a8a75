#include "lib/slurm/accounts.h"

#include "lib/slurm/compat_jobs.h"
#include "lib/slurm/error.h"
#include "lib/util/text.h"

#include <slurm/slurmdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* Bits of accounting_storage_enforce, which only Slurm's private headers name. */
enum { ENFORCES_ASSOCIATIONS = 1, ENFORCES_QOS = 8 };

struct reader {
    struct pool *pool;   /* the caller's */
    struct pool scratch; /* for what is below */
    bool failed;         /* memory ran out */
    const char **tres_names;
    size_t tres_count;
    const slurmdb_qos_rec_t **qos;
    size_t qos_count;
    const slurmdb_assoc_rec_t **associations; /* by id */
    size_t association_count;
    struct limit *found; /* of the record being read */
    size_t found_count;
    struct accounting *accounting;
};

/* The types of lists and their iterators differ by release. Freeing a list frees its iterators. */
static void *list_items(struct reader *reader, void *list, size_t *count)
{
    void **items, *position = list ? slurm_list_iterator_create(list) : NULL;

    *count = list ? (size_t)slurm_list_count(list) : 0;
    items = pool_array(&reader->scratch, *count, sizeof *items);
    if (!items) {
        reader->failed = true;
        *count = 0;
    }
    for (size_t i = 0; i < *count; i++)
        items[i] = slurm_list_next(position);
    return items;
}

static const char *keep(struct reader *reader, const char *text)
{
    const char *copy;

    if (!text || !*text)
        return NULL;
    copy = pool_strdup(reader->pool, text);
    if (!copy)
        reader->failed = true;
    return copy;
}

static void add_limit(struct reader *reader, enum limit_kind kind, const char *tres, uint64_t value)
{
    enum { MULTIPLIER = 1000003 };
    uint64_t *digest = &reader->accounting->digest;

    reader->found[reader->found_count++] = (struct limit){kind, tres, value};
    *digest = (*digest * MULTIPLIER + kind + 1) * MULTIPLIER + value;
}

static void add_count(struct reader *reader, enum limit_kind kind, uint32_t value)
{
    if (value != INFINITE && value != NO_VAL)
        add_limit(reader, kind, NULL, value);
}

/* values has one for each TRES, in the order of their names. */
static void add_tres(struct reader *reader, enum limit_kind kind, const uint64_t *values,
                     size_t count)
{
    for (size_t i = 0; values && i < MIN(count, reader->tres_count); i++)
        if (values[i] != INFINITE64 && values[i] != NO_VAL64 && reader->tres_names[i])
            add_limit(reader, kind, reader->tres_names[i], values[i]);
}

static struct limits take_limits(struct reader *reader)
{
    size_t count = reader->found_count;
    struct limit *copy;

    reader->found_count = 0;
    if (!count)
        return (struct limits){0};
    copy = pool_array(reader->pool, count, sizeof *copy);
    if (!copy) {
        reader->failed = true;
        return (struct limits){0};
    }
    memcpy(copy, reader->found, count * sizeof *copy);
    return (struct limits){copy, count};
}

/* Turns a set of ids into a flag for each QOS; NULL for an empty set. */
static const bool *read_qos_set(struct reader *reader, bitstr_t *ids)
{
    bool *members;

    if (!ids || !slurm_bit_set_count(ids))
        return NULL;
    members = pool_array(reader->pool, reader->qos_count, sizeof *members);
    if (!members)
        reader->failed = true;
    for (size_t i = 0; members && i < reader->qos_count; i++) {
        uint32_t id = reader->qos[i]->id;

        members[i] = id < slurm_bit_size(ids) && slurm_bit_test(ids, id);
    }
    return members;
}

static struct qos read_qos(struct reader *reader, const slurmdb_qos_rec_t *record)
{
    size_t count = record->usage ? record->usage->tres_cnt : 0;
    bool has_factor = record->limit_factor > 0 && record->limit_factor < NO_VAL;
    const char *name = keep(reader, record->name);

    add_count(reader, LIMIT_GRP_JOBS, record->grp_jobs);
    add_count(reader, LIMIT_JOBS_PER_USER, record->max_jobs_pu);
    add_count(reader, LIMIT_JOBS_PER_ACCOUNT, record->max_jobs_pa);
    add_count(reader, LIMIT_GRP_SUBMIT_JOBS, record->grp_submit_jobs);
    add_count(reader, LIMIT_SUBMIT_JOBS_PER_USER, record->max_submit_jobs_pu);
    add_count(reader, LIMIT_SUBMIT_JOBS_PER_ACCOUNT, record->max_submit_jobs_pa);
    add_count(reader, LIMIT_WALL, record->max_wall_pj);
    add_tres(reader, LIMIT_TRES_PER_JOB, record->max_tres_pj_ctld, count);
    add_tres(reader, LIMIT_TRES_PER_NODE, record->max_tres_pn_ctld, count);
    add_tres(reader, LIMIT_TRES_PER_USER, record->max_tres_pu_ctld, count);
    add_tres(reader, LIMIT_TRES_PER_ACCOUNT, record->max_tres_pa_ctld, count);
    add_tres(reader, LIMIT_GRP_TRES, record->grp_tres_ctld, count);
    add_tres(reader, LIMIT_TRES_MINUTES_PER_JOB, record->max_tres_mins_pj_ctld, count);
    add_tres(reader, LIMIT_GRP_TRES_RUN_MINUTES, record->grp_tres_run_mins_ctld, count);
    add_tres(reader, LIMIT_MIN_TRES, record->min_tres_pj_ctld, count);
    return (struct qos){
        .name = name ? name : "",
        .limits = take_limits(reader),
        .passes_max_time = record->flags & QOS_FLAG_PART_TIME_LIMIT,
        .passes_max_nodes = record->flags & QOS_FLAG_PART_MAX_NODE,
        .passes_min_nodes = record->flags & QOS_FLAG_PART_MIN_NODE,
        .overrides_partition_qos = record->flags & QOS_FLAG_OVER_PART_QOS,
        .denies_on_limit = record->flags & QOS_FLAG_DENY_LIMIT,
        .is_preemptable = record->preempt_mode != PREEMPT_MODE_COND_OFF,
        .preempts = read_qos_set(reader, record->preempt_bitstr),
        .limit_factor = has_factor ? record->limit_factor : 0,
    };
}

/* As Slurm picks it: the association's default, or its only one, or the root's default, or normal.
 */
static const char *default_qos(struct reader *reader, const slurmdb_assoc_rec_t *record,
                               uint32_t roots_default)
{
    uint64_t id = record->def_qos_id == NO_VAL ? 0 : record->def_qos_id;
    size_t count;
    const char **allowed = list_items(reader, record->qos_list, &count);

    if (!id && count == 1)
        id = text_number_or_zero(allowed[0]);
    if (!id)
        id = roots_default;
    for (size_t i = 0; i < reader->qos_count; i++)
        if (reader->qos[i]->id == id)
            return reader->accounting->qos[i].name;
    return "normal";
}

static struct association read_association(struct reader *reader, const slurmdb_assoc_rec_t *record)
{
    size_t count = record->usage ? record->usage->tres_cnt : 0;
    const char *account = keep(reader, record->acct);

    add_count(reader, LIMIT_GRP_JOBS, record->grp_jobs);
    add_count(reader, LIMIT_JOBS_PER_USER, record->max_jobs);
    add_count(reader, LIMIT_GRP_SUBMIT_JOBS, record->grp_submit_jobs);
    add_count(reader, LIMIT_SUBMIT_JOBS_PER_USER, record->max_submit_jobs);
    add_count(reader, LIMIT_WALL, record->max_wall_pj);
    add_tres(reader, LIMIT_TRES_PER_JOB, record->max_tres_ctld, count);
    add_tres(reader, LIMIT_TRES_PER_NODE, record->max_tres_pn_ctld, count);
    add_tres(reader, LIMIT_GRP_TRES, record->grp_tres_ctld, count);
    add_tres(reader, LIMIT_TRES_MINUTES_PER_JOB, record->max_tres_mins_ctld, count);
    add_tres(reader, LIMIT_GRP_TRES_RUN_MINUTES, record->grp_tres_run_mins_ctld, count);
    return (struct association){
        .user = keep(reader, record->user),
        .uid = record->uid,
        .account = account ? account : "",
        .partition = keep(reader, record->partition),
        .is_default = record->is_def == 1,
        .may_use = read_qos_set(reader, record->usage ? record->usage->valid_qos : NULL),
        .limits = take_limits(reader),
    };
}

static int compare_ids(const void *left, const void *right)
{
    uint32_t a = (*(const slurmdb_assoc_rec_t *const *)left)->id;
    uint32_t b = (*(const slurmdb_assoc_rec_t *const *)right)->id;

    return (a > b) - (a < b);
}

/* The planner walks up the parents under the controller's locks, so they must form no loop, even in
 * a reply that caught the tree while an account was being moved. */
static void link_parent(const struct reader *reader, struct association *all, size_t child)
{
    const slurmdb_assoc_rec_t wanted = {.id = reader->associations[child]->parent_id};
    const slurmdb_assoc_rec_t *key = &wanted;
    const slurmdb_assoc_rec_t **found =
        bsearch(&key, reader->associations, reader->association_count,
                sizeof(slurmdb_assoc_rec_t *), compare_ids);
    const struct association *parent;

    if (!found)
        return;
    parent = &all[found - reader->associations];
    for (const struct association *above = parent; above; above = above->parent)
        if (above == &all[child])
            return;
    all[child].parent = parent;
}

static int read_associations(struct reader *reader)
{
    struct accounting *accounting = reader->accounting;
    size_t count = reader->association_count;
    struct association *all = pool_array(reader->pool, count, sizeof *all);
    uint32_t roots_default = 0;

    accounting->by_user = pool_array(reader->pool, count, sizeof(struct association *));
    accounting->by_uid = pool_array(reader->pool, count, sizeof(struct association *));
    if (!all || !accounting->by_user || !accounting->by_uid)
        return -1;
    qsort(reader->associations, count, sizeof(slurmdb_assoc_rec_t *), compare_ids);
    for (size_t i = 0; i < count; i++) {
        all[i] = read_association(reader, reader->associations[i]);
        if (!all[i].user && text_equal(all[i].account, "root"))
            roots_default = reader->associations[i]->def_qos_id;
    }
    for (size_t i = 0; i < count; i++) {
        link_parent(reader, all, i);
        if (!all[i].user)
            continue;
        all[i].default_qos = default_qos(reader, reader->associations[i], roots_default);
        accounting->by_user[accounting->association_count] = &all[i];
        accounting->by_uid[accounting->association_count++] = &all[i];
    }
    accounting_sort(accounting);
    return 0;
}

static int read_reply(struct reader *reader, const assoc_mgr_info_msg_t *reply)
{
    struct qos *qos;

    reader->qos = list_items(reader, reply->qos_list, &reader->qos_count);
    reader->associations = list_items(reader, reply->assoc_list, &reader->association_count);
    reader->tres_count = reply->tres_cnt;
    reader->tres_names = pool_array(&reader->scratch, reply->tres_cnt, sizeof(char *));
    reader->found = pool_array(&reader->scratch, LIMIT_KINDS * ((size_t)reply->tres_cnt + 1),
                               sizeof(struct limit));
    qos = pool_array(reader->pool, reader->qos_count, sizeof *qos);
    if (reader->failed || !reader->tres_names || !reader->found || !qos)
        return -1;
    for (size_t i = 0; i < reader->tres_count; i++)
        reader->tres_names[i] = keep(reader, reply->tres_names[i]);
    for (size_t i = 0; i < reader->qos_count; i++)
        qos[i] = read_qos(reader, reader->qos[i]);
    reader->accounting->qos = qos;
    reader->accounting->qos_count = reader->qos_count;
    if (read_associations(reader) < 0 || reader->failed)
        return -1;
    return 0;
}

/* Under PrivateData, the controller has no reply for a user who has no account. */
static bool may_be_kept_out(void)
{
    bool is_admin = geteuid() == 0 || geteuid() == slurm_conf.slurm_user_id;

    return !is_admin && (slurm_conf.private_data & (PRIVATE_DATA_USAGE | PRIVATE_DATA_USERS));
}

int accounts_load(struct pool *pool, struct accounting *accounting, struct errmsg *err)
{
    assoc_mgr_info_request_msg_t request = {.flags = ASSOC_MGR_INFO_FLAG_ASSOC |
                                                     ASSOC_MGR_INFO_FLAG_QOS};
    struct reader reader = {.pool = pool, .accounting = accounting};
    assoc_mgr_info_msg_t *reply = NULL;
    int result = 0;

    *accounting = (struct accounting){0};
    if (error_check(slurm_load_assoc_mgr_info(&request, &reply), err) < 0 && !may_be_kept_out())
        return errmsg_prefix(err, "cannot get the accounts and their limits");
    if (reply && read_reply(&reader, reply) < 0)
        result = errmsg_nomem(err);
    if (!may_be_kept_out()) {
        accounting->enforces_associations =
            slurm_conf.accounting_storage_enforce & ENFORCES_ASSOCIATIONS;
        accounting->enforces_qos = slurm_conf.accounting_storage_enforce & ENFORCES_QOS;
    }
    pool_release(&reader.scratch);
    slurm_free_assoc_mgr_info_msg(reply);
    return result;
}
