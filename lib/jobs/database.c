/* This uses libslurm and not sacct, which takes 128 off a high exit status. */
#include "lib/jobs/database.h"

#include "lib/jobs/bounded.h"
#include "lib/request/units.h"
#include "lib/slurm/compat.h"
#include "lib/util/text.h"

#include <slurm/slurmdb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The ids that every Slurm gives these resources; only its private headers name them. */
enum { TRES_OF_CPU = 1, TRES_OF_MEMORY = 2, TRES_OF_NODES = 4, TRES_OF_VIRTUAL_MEMORY = 7 };

#define MASK_PREFIX "0x"

bool database_exists(void)
{
    const char *type = slurm_conf.accounting_storage_type;

    return type && strstr(type, "slurmdbd");
}

/* The child's half. It ends as soon as it has answered, so it frees nothing. */

/* The count for one id in a list such as "1=4,2=1024". */
static uint64_t tres_count(const char *list, unsigned long id)
{
    while (list && *list) {
        char *end;

        if (strtoul(list, &end, 10) == id && *end == '=')
            return strtoull(end + 1, NULL, 10);
        list = strchr(list, ',');
        if (list)
            list++;
    }
    return 0;
}

static struct jobid id_of(const slurmdb_job_rec_t *job)
{
    if (job->array_job_id && job->array_task_id == NO_VAL)
        return (struct jobid){job->array_job_id, JOBID_ARRAY, 0};
    if (job->array_job_id)
        return (struct jobid){job->array_job_id, JOBID_ELEMENT, job->array_task_id};
    return (struct jobid){job->het_job_id ? job->het_job_id : job->jobid, JOBID_PLAIN, 0};
}

static struct database_row row_of(const slurmdb_job_rec_t *job)
{
    bool started = job->nodes && *job->nodes && !text_equal(job->nodes, "None assigned");
    const char *tres = started ? job->tres_alloc_str : job->tres_req_str;

    return (struct database_row){
        .id = id_of(job),
        .component = job->het_job_id ? job->het_job_offset : 0,
        .slurm_number = job->jobid,
        .uid = job->uid,
        .gid = job->gid,
        .state = job->state,
        .wait_status = job->exitcode == NO_VAL ? 0 : (int)job->exitcode,
        .deleted_by = job->requid,
        .submitted_at = job->submit,
        .eligible_at = job->eligible == INFINITE ? 0 : job->eligible,
        .started_at = started ? job->start : 0,
        .ended_at = job->end,
        .elapsed = started ? job->elapsed : 0,
        .limit_minutes = job->timelimit,
        .node_count = (uint32_t)tres_count(tres, TRES_OF_NODES),
        .cpus = (uint32_t)tres_count(tres, TRES_OF_CPU),
        .memory = tres_count(tres, TRES_OF_MEMORY) * MEGABYTE,
        .text = {[ROW_NAME] = job->jobname,
                 [ROW_PARTITION] = job->partition,
                 [ROW_ACCOUNT] = job->account,
                 [ROW_HOSTS] = started ? job->nodes : NULL,
                 [ROW_WORK_DIR] = job->work_dir,
                 [ROW_ADMIN_COMMENT] = job->admin_comment,
                 [ROW_COMMENT] = job->derived_es,
                 [ROW_INDEXES] = job->array_task_str},
        .steps.count = job->steps ? (size_t)slurm_list_count(job->steps) : 0,
    };
}

static void write_step(const slurmdb_step_rec_t *step, FILE *answer)
{
    const char *used = step->stats.tres_usage_in_tot;
    struct step_usage usage = {
        .from = step->start,
        .to = step->end,
        .cpu_milliseconds = step->tot_cpu_sec * 1000 + step->tot_cpu_usec / 1000,
        .memory = tres_count(used, TRES_OF_MEMORY),
        .virtual_memory = tres_count(used, TRES_OF_VIRTUAL_MEMORY),
    };

    fwrite(&usage, sizeof usage, 1, answer);
}

/* Both ends of the pipe are this program, so a struct goes as it is, and then what it points to. */
static void write_row(const slurmdb_job_rec_t *job, FILE *answer)
{
    struct database_row row = row_of(job);
    void *position = row.steps.count ? slurm_list_iterator_create(job->steps) : NULL;

    fwrite(&row, sizeof row, 1, answer);
    for (size_t i = 0; i < ROW_TEXT_COUNT; i++) {
        fputs(row.text[i] ? row.text[i] : "", answer);
        fputc('\0', answer);
    }
    for (size_t i = 0; i < row.steps.count; i++)
        write_step(slurm_list_next(position), answer);
}

static bool is_operator(void)
{
    assoc_mgr_info_request_msg_t request = {.flags = ASSOC_MGR_INFO_FLAG_USERS};
    assoc_mgr_info_msg_t *reply = NULL;
    const slurmdb_user_rec_t *user;
    void *position;

    if (getuid() == 0 || getuid() == slurm_conf.slurm_user_id)
        return true;
    if (slurm_load_assoc_mgr_info(&request, &reply) != SLURM_SUCCESS || !reply->user_list)
        return false;
    position = slurm_list_iterator_create(reply->user_list);
    while ((user = slurm_list_next(position))) {
        if (user->uid == getuid())
            return user->admin_level >= SLURMDB_ADMIN_OPERATOR;
    }
    return false;
}

static void *list_of_one(char *text)
{
    void *list = slurm_list_create(NULL);

    slurm_list_append(list, text);
    return list;
}

static void *list_of_jobs(struct pool *pool, const struct database_query *query)
{
    slurm_selected_step_t *jobs = pool_array(pool, query->id_count, sizeof *jobs);
    void *list = slurm_list_create(NULL);

    if (!jobs)
        return NULL;
    for (size_t i = 0; i < query->id_count; i++) {
        struct jobid id = query->ids[i];

        jobs[i].array_task_id = id.form == JOBID_ELEMENT ? id.index : NO_VAL;
        jobs[i].het_job_offset = NO_VAL;
        jobs[i].step_id.job_id = id.number;
        jobs[i].step_id.step_id = NO_VAL;
        jobs[i].step_id.step_het_comp = NO_VAL;
        slurm_list_append(list, &jobs[i]);
    }
    return list;
}

static bool describe(const struct database_query *query, slurmdb_job_cond_t *wanted)
{
    struct pool pool = {0};
    char *user;

    *wanted = (slurmdb_job_cond_t){.db_flags = SLURMDB_JOB_FLAG_NOTSET,
                                   .flags = JOBCOND_FLAG_DUP | JOBCOND_FLAG_NO_TRUNC,
                                   .cluster_list = list_of_one(slurm_conf.cluster_name)};
    if (query->id_count) {
        wanted->step_list = list_of_jobs(&pool, query);
        return wanted->step_list != NULL;
    }
    /* Given the usual end of its period, slurmdbd leaves out jobs that were deleted while held. */
    wanted->flags |= JOBCOND_FLAG_NO_STEP | JOBCOND_FLAG_NO_DEFAULT_USAGE;
    wanted->usage_start = query->since;
    if (!query->user)
        return true;
    user = pool_printf(&pool, "%u", *query->user);
    wanted->userid_list = list_of_one(user);
    return user != NULL;
}

static bool ask_slurmdbd(const void *query, FILE *answer)
{
    /* slurmdbd.conf has a PrivateData of its own, which sites forget. */
    bool own_only = slurm_conf.private_data & PRIVATE_DATA_JOBS && !is_operator();
    void *connection = slurmdb_connection_get(NULL), *jobs, *position;
    const slurmdb_job_rec_t *job;
    slurmdb_job_cond_t wanted;

    if (!connection || !describe(query, &wanted))
        return false;
    jobs = slurmdb_jobs_get(connection, &wanted);
    if (!jobs)
        return false;
    position = slurm_list_iterator_create(jobs);
    while ((job = slurm_list_next(position))) {
        if (!own_only || job->uid == getuid())
            write_row(job, answer);
    }
    slurmdb_connection_close(&connection);
    return true;
}

/* The parent's half. */

/* Returns where the next row starts, or NULL if memory runs out. */
static const char *read_row(struct pool *pool, const char *at, struct database_row *row)
{
    memcpy(row, at, sizeof *row);
    at += sizeof *row;
    for (size_t i = 0; i < ROW_TEXT_COUNT; i++) {
        row->text[i] = *at ? at : NULL;
        at += strlen(at) + 1;
    }
    row->steps.item = pool_array(pool, row->steps.count, sizeof *row->steps.item);
    if (!row->steps.item)
        return NULL;
    memcpy(row->steps.item, at, row->steps.count * sizeof *row->steps.item);
    return at + row->steps.count * sizeof *row->steps.item;
}

int database_load(struct pool *pool, const struct database_query *query, struct database_rows *rows,
                  struct errmsg *err)
{
    struct bounded_answer answer;
    const char *at;

    *rows = (struct database_rows){0};
    if (!database_exists())
        return 0;
    if (bounded_ask(pool, ask_slurmdbd, query, query->seconds, &answer, err) < 0)
        return errmsg_prefix(err, "cannot connect to server slurmdbd, which keeps finished jobs");
    rows->item = pool_array(pool, answer.length / sizeof *rows->item, sizeof *rows->item);
    at = rows->item ? answer.bytes : NULL;
    while (at && at < answer.bytes + answer.length)
        at = read_row(pool, at, &rows->item[rows->count++]);
    return at ? 0 : errmsg_nomem(err);
}

/* The indexes are a mask in hexadecimal, whose last digit has 0 to 3. */
static const char *mask_of(const struct database_row *row)
{
    const char *digits = row->text[ROW_INDEXES];

    digits = digits ? text_after(digits, MASK_PREFIX) : NULL;
    return digits ? digits : "";
}

uint32_t database_row_limit(const struct database_row *row)
{
    return (uint32_t)(4 * strlen(mask_of(row)));
}

bool database_row_has(const struct database_row *row, uint32_t index)
{
    uint32_t limit = database_row_limit(row);
    char digit[2] = "";

    if (index >= limit)
        return false;
    digit[0] = mask_of(row)[(limit - 1 - index) / 4];
    return (strtoul(digit, NULL, 16) >> index % 4 & 1) != 0;
}
