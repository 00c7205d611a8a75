#include "lib/jobs/job_parents.h"

#include "lib/jobs/job_controller.h"
#include "lib/jobs/job_details.h"
#include "lib/jobs/job_finder.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <unistd.h>

struct judging {
    struct job_reader *reader;
    struct pool *pool;
    struct finder finder;
    struct job_details details;
    struct builder left;
    const char *last_type; /* in left */
};

/* How the jobs, or the elements of an array, ended. */
struct endings {
    size_t succeeded, failed, unknown;
};

static const char *name_of(const struct judging *judging, struct jobid id)
{
    const char *name =
        id.form == JOBID_ELEMENT
            ? pool_printf(judging->pool, "%" PRIu32 "[%" PRIu32 "]", id.number, id.index)
            : pool_printf(judging->pool, "%" PRIu32, id.number);

    return name ? name : "";
}

static void leave_to_slurm(struct judging *judging, const char *type, struct jobid id)
{
    if (!text_equal(type, judging->last_type))
        builder_join(&judging->left, ",", type);
    judging->last_type = type;
    builder_printf(&judging->left, ":%" PRIu32, id.number);
    if (id.form == JOBID_ELEMENT)
        builder_printf(&judging->left, "_%" PRIu32, id.index);
}

static int count_one(struct judging *judging, const struct past_job *past, struct endings *endings,
                     struct errmsg *err)
{
    struct pool pool = {0};
    struct job job;
    int result = job_from_database(judging->reader, past, &pool, &job, err);

    if (result == 0 && job.state != 'C')
        endings->unknown++;
    else if (result == 0 && job.outcome == OUTCOME_SCRIPT && job.wait_status == 0)
        endings->succeeded++;
    else
        endings->failed++;
    pool_release(&pool);
    return result;
}

/* Leaves out the elements that the controller still has. */
static int count_endings(struct judging *judging, const struct past_job *past,
                         struct endings *endings, struct errmsg *err)
{
    struct past_walk walk = {0};
    struct past_job element;
    struct slurm_job known;

    *endings = (struct endings){0};
    if (past->id.form != JOBID_ARRAY)
        return count_one(judging, past, endings, err);
    while (past_next_element(past, &walk, &element)) {
        if (job_table_find(&judging->finder.table, element.id, &known))
            continue;
        if (count_one(judging, &element, endings, err) < 0)
            return -1;
    }
    return 0;
}

static int refuse_unknown(const struct judging *judging, struct jobid id, struct errmsg *err)
{
    return errmsg_set(err, STATUS_BAD_DEPENDENCY,
                      "job %s does not exist, or ended too long ago to tell how; remove it from "
                      "the list",
                      name_of(judging, id));
}

static int refuse_ending(const struct judging *judging, const struct depend_parent *parent,
                         const char *how, struct errmsg *err)
{
    const char *name = name_of(judging, parent->id);

    return errmsg_set(
        err, STATUS_BAD_DEPENDENCY,
        "job %s %s, so %s can never hold; see tracejob %s, or remove it from the list", name, how,
        parent->type, name);
}

static int check_form(const struct depend_parent *parent, struct jobid found, struct errmsg *err)
{
    if (found.form != JOBID_PLAIN || !parent->must_be_array)
        return 0;
    return errmsg_set(err, STATUS_BAD_DEPENDENCY,
                      "job %" PRIu32 " is not an array; write it like afterok:%" PRIu32,
                      found.number, found.number);
}

static int judge_forgotten(struct judging *judging, const struct depend_parent *parent,
                           struct errmsg *err)
{
    struct jobid id = parent->id;
    struct endings endings;
    struct past_job past;

    if (id.form == JOBID_ARRAY)
        id.form = JOBID_PLAIN;
    if (job_details_find(&judging->details, id, &past, err) < 0)
        return err->status == STATUS_UNKNOWN_JOB ? refuse_unknown(judging, id, err) : -1;
    if (check_form(parent, past.id, err) < 0 || count_endings(judging, &past, &endings, err) < 0)
        return -1;
    if (endings.unknown)
        return refuse_unknown(judging, id, err);
    if (text_equal(parent->type, "afterok") && endings.failed)
        return refuse_ending(judging, parent, "has failed", err);
    if (text_equal(parent->type, "afternotok") && !endings.failed)
        return refuse_ending(judging, parent, "has succeeded", err);
    if (parent->all_must_fail && endings.succeeded)
        return refuse_ending(judging, parent, "has elements that succeeded", err);
    return 0;
}

/* Torque's afternotokarray wants every element to fail, where Slurm's wants one. */
static int require_all_to_fail(struct judging *judging, const struct depend_parent *parent,
                               const struct slurm_job *array, struct errmsg *err)
{
    struct endings forgotten = {0};
    struct job_walk walk = {0};
    struct slurm_job element;
    struct past_job past;

    while (job_next_element(array, &walk, &element))
        leave_to_slurm(judging, parent->type, element.id);
    if (job_details_find(&judging->details, array->id, &past, err) < 0)
        return err->status == STATUS_UNKNOWN_JOB ? 0 : -1;
    if (count_endings(judging, &past, &forgotten, err) < 0)
        return -1;
    if (forgotten.succeeded)
        return refuse_ending(judging, parent, "has elements that succeeded", err);
    return 0;
}

static int judge(struct judging *judging, const struct depend_parent *parent, struct errmsg *err)
{
    struct jobid whole = {.number = parent->id.number};
    struct slurm_job known;

    if (job_finder_load_for(&judging->finder, whole.number, err) < 0)
        return -1;
    if (!job_table_find(&judging->finder.table, whole, &known))
        return judge_forgotten(judging, parent, err);
    if (check_form(parent, known.id, err) < 0)
        return -1;
    if (parent->id.form == JOBID_ELEMENT &&
        !job_table_find(&judging->finder.table, parent->id, &known))
        return judge_forgotten(judging, parent, err);
    leave_to_slurm(judging, parent->type, parent->id);
    return parent->all_must_fail ? require_all_to_fail(judging, parent, &known, err) : 0;
}

static bool waits_for_precursors(struct pool *pool, const struct job *job)
{
    const struct record *record = job_record(job);
    const char *text = record ? record->attributes.text[ATTR_DEPEND] : NULL;
    struct errmsg ignored;
    struct depend depend;

    if (!text || !record->awaits_jobs || !job_is_waiting(job) ||
        depend_parse(pool, text, &depend, &ignored) < 0)
        return false;
    for (size_t i = 0; i < depend.watch_count; i++)
        if (depend.watches[i].kind == WATCH_ON)
            return true;
    return false;
}

static int check_follower(struct judging *judging, const struct slurm_job *known,
                          struct errmsg *err)
{
    struct job job;

    if (job_from_controller(judging->reader, known, judging->pool, &job, err) < 0)
        return -1;
    if (job.uid != getuid() && getuid() != 0)
        return errmsg_set(err, STATUS_DENIED,
                          "job %" PRIu32 " is another user's; name only your own with before",
                          job.id.number);
    if (!waits_for_precursors(judging->pool, &job))
        return errmsg_set(err, STATUS_BAD_DEPENDENCY,
                          "job %" PRIu32
                          " waits for no job to come before it; submit it with -W depend=on:COUNT",
                          job.id.number);
    return 0;
}

/* The pass counts only the elements that the controller still has. */
static int check_elements(const struct depend_watch *watch, const struct slurm_job *known,
                          struct errmsg *err)
{
    struct job_walk walk = {0};
    struct slurm_job batch;
    uint64_t elements = 0;

    if (check_form(&(struct depend_parent){.must_be_array = true}, known->id, err) < 0)
        return -1;
    while (job_next_batch(known, &walk, &batch))
        elements += job_batch_size(&batch);
    if (elements >= watch->count)
        return 0;
    return errmsg_set(err, STATUS_BAD_DEPENDENCY,
                      "Slurm has %" PRIu64 " elements of array %" PRIu32 ", so %" PRIu32
                      " can never be as required; give a lower count",
                      elements, watch->job, watch->count);
}

static int judge_watch(struct judging *judging, const struct depend_watch *watch,
                       struct errmsg *err)
{
    struct jobid id = {.number = watch->job};
    struct slurm_job known;

    if (watch->kind == WATCH_ON)
        return 0;
    if (job_finder_load_for(&judging->finder, id.number, err) < 0)
        return -1;
    if (!job_table_find(&judging->finder.table, id, &known))
        return refuse_unknown(judging, id, err);
    if (watch->kind == WATCH_BEFORE)
        return check_follower(judging, &known, err);
    return check_elements(watch, &known, err);
}

static int judge_all(struct judging *judging, const struct depend *depend, struct errmsg *err)
{
    struct jobid *ids = pool_array(judging->pool, depend->count, sizeof *ids);

    if (!ids)
        return errmsg_nomem(err);
    for (size_t i = 0; i < depend->count; i++)
        ids[i] = depend->parents[i].id;
    judging->details =
        (struct job_details){.pool = judging->pool, .ids = ids, .count = depend->count};
    for (size_t i = 0; i < depend->count; i++) {
        if (judge(judging, &depend->parents[i], err) < 0)
            return errmsg_prefix(err, "depend");
    }
    for (size_t i = 0; i < depend->watch_count; i++) {
        if (judge_watch(judging, &depend->watches[i], err) < 0)
            return errmsg_prefix(err, "depend");
    }
    return 0;
}

const char *job_parents_judge(struct job_reader *reader, struct pool *pool,
                              const struct depend *depend, struct errmsg *err)
{
    struct judging judging = {.reader = reader, .pool = pool, .finder.expected = depend->count};
    int result = judge_all(&judging, depend, err);
    const char *left = builder_finish(&judging.left, pool);

    job_table_release(&judging.finder.table);
    if (result < 0)
        return NULL;
    if (!left)
        (void)errmsg_nomem(err);
    return left;
}
