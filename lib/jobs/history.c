#include "lib/jobs/history.h"

#include "lib/jobs/job_controller.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The row of an array's waiting elements comes after those of the others. */
static uint64_t index_rank(const struct database_row *row)
{
    return row->id.form == JOBID_ARRAY ? UINT32_MAX : row->id.index;
}

static int compare_rows(const void *a, const void *b)
{
    const struct database_row *left = a, *right = b;
    const uint64_t keys[][2] = {
        {left->id.number, right->id.number},
        {index_rank(left), index_rank(right)},
        {left->component, right->component},
        {(uint64_t)left->submitted_at, (uint64_t)right->submitted_at},
    };

    for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

static bool is_in_array(const struct database_row *row)
{
    return row->id.form != JOBID_PLAIN;
}

/* Slurm uses an id again once it has run through them all, or has lost its state. */
static bool may_be_same_job(const struct database_row *row, const struct database_row *newest)
{
    return row->uid == newest->uid && is_in_array(row) == is_in_array(newest);
}

static size_t end_of_job(const struct database_rows *rows, size_t first)
{
    size_t end = first;

    while (end < rows->count && rows->item[end].id.number == rows->item[first].id.number)
        end++;
    return end;
}

struct history history_of(struct database_rows rows)
{
    size_t kept = 0, first = 0;

    if (rows.count)
        qsort(rows.item, rows.count, sizeof *rows.item, compare_rows);
    while (first < rows.count) {
        size_t end = end_of_job(&rows, first);
        struct database_row newest = rows.item[first];

        for (size_t i = first; i < end; i++) {
            if (rows.item[i].submitted_at > newest.submitted_at)
                newest = rows.item[i];
        }
        for (; first < end; first++) {
            if (may_be_same_job(&rows.item[first], &newest))
                rows.item[kept++] = rows.item[first];
        }
    }
    rows.count = kept;
    return (struct history){rows};
}

bool history_next(const struct history *history, size_t *position, struct past_job *job)
{
    size_t first = *position;

    if (first >= history->rows.count)
        return false;
    *position = end_of_job(&history->rows, first);
    *job = (struct past_job){.rows = &history->rows.item[first], .count = *position - first};
    job->id.number = job->rows->id.number;
    job->id.form = is_in_array(job->rows) ? JOBID_ARRAY : JOBID_PLAIN;
    return true;
}

/* The element whose first row is that one. */
static struct past_job element_at(const struct past_job *array, size_t first)
{
    struct past_job element = {array->rows[first].id, &array->rows[first], 1};

    while (first + element.count < array->count &&
           index_rank(&element.rows[element.count]) == index_rank(element.rows))
        element.count++;
    return element;
}

static struct past_job waiting_element(const struct database_row *row, uint32_t index)
{
    return (struct past_job){{row->id.number, JOBID_ELEMENT, index}, row, 1};
}

static bool find_own_row(const struct past_job *array, uint32_t index, struct past_job *element)
{
    for (size_t i = 0; i < array->count; i++) {
        if (array->rows[i].id.form == JOBID_ELEMENT && array->rows[i].id.index == index) {
            *element = element_at(array, i);
            return true;
        }
    }
    return false;
}

static bool find_element(struct past_job array, uint32_t index, struct past_job *element)
{
    if (find_own_row(&array, index, element))
        return true;
    for (size_t i = 0; i < array.count; i++) {
        if (array.rows[i].id.form == JOBID_ARRAY && database_row_has(&array.rows[i], index)) {
            *element = waiting_element(&array.rows[i], index);
            return true;
        }
    }
    return false;
}

bool history_find(const struct history *history, struct jobid id, struct past_job *job)
{
    size_t position = 0;

    while (history_next(history, &position, job)) {
        if (job->id.number != id.number)
            continue;
        if (id.form == JOBID_PLAIN)
            return true;
        if (job->id.form != JOBID_ARRAY)
            return false;
        return id.form == JOBID_ARRAY || find_element(*job, id.index, job);
    }
    return false;
}

bool past_next_element(const struct past_job *array, struct past_walk *walk,
                       struct past_job *element)
{
    while (array->id.form == JOBID_ARRAY && walk->row < array->count) {
        const struct database_row *row = &array->rows[walk->row];
        uint32_t index = walk->index;

        if (row->id.form == JOBID_ELEMENT) {
            *element = element_at(array, walk->row);
            walk->row += element->count;
            return true;
        }
        if (index >= database_row_limit(row)) {
            *walk = (struct past_walk){.row = walk->row + 1};
            continue;
        }
        walk->index++;
        if (database_row_has(row, index) && !find_own_row(array, index, element)) {
            *element = waiting_element(row, index);
            return true;
        }
    }
    return false;
}

/* A job that is requeued gets a new row for each component. */
static bool is_last_run(const struct past_job *job, size_t i)
{
    const struct database_row *row = &job->rows[i];

    if (i + 1 == job->count)
        return true;
    return row[1].component != row->component || index_rank(row + 1) != index_rank(row);
}

static bool was_run_again(const struct database_row *row)
{
    uint32_t base = row->state & JOB_STATE_BASE;

    if (row->state & (JOB_REQUEUE | JOB_RESIZING))
        return true;
    return base == JOB_NODE_FAIL || base == JOB_PREEMPTED;
}

struct database_rows past_runs(const struct past_job *job)
{
    size_t last = 0, first;

    while (!is_last_run(job, last))
        last++;
    first = last;
    while (first > 0 && was_run_again(&job->rows[first - 1]))
        first--;
    return (struct database_rows){(struct database_row *)&job->rows[first], last - first + 1};
}

int past_steps(const struct past_job *job, struct pool *pool, struct steps *steps,
               struct errmsg *err)
{
    size_t most = 0;

    for (size_t i = 0; i < job->count; i++)
        most += job->rows[i].steps.count;
    *steps = (struct steps){.item = pool_array(pool, most, sizeof *steps->item)};
    if (!steps->item)
        return errmsg_nomem(err);
    for (size_t i = 0; i < job->count; i++) {
        const struct steps *own = &job->rows[i].steps;

        for (size_t j = 0; is_last_run(job, i) && j < own->count; j++) {
            if (own->item[j].to)
                steps->item[steps->count++] = own->item[j];
        }
    }
    return 0;
}

/* A requeued job gets its next row once its nodes have stopped it. If it is deleted before that,
 * Slurm tells the database nothing more. */
static uint32_t final_state(const struct database_row *last_run)
{
    return last_run->state & JOB_REQUEUE ? JOB_CANCELLED : last_run->state;
}

static char state_of(const struct database_row *row)
{
    if (row->ended_at && !(row->state & JOB_RESIZING))
        return 'C';
    return row->started_at && !row->ended_at ? 'R' : 'Q';
}

/* A job ends with the last of its components, and an array with the last of its elements. */
static void fill_state(struct job *job, const struct past_job *source,
                       const struct database_row *leader)
{
    enum outcome outcome = job_outcome_of(final_state(leader), leader->wait_status);

    job->state = state_of(leader);
    for (size_t i = 0; i < source->count; i++) {
        if (!is_last_run(source, i))
            continue;
        if (job->state == 'C')
            job->state = state_of(&source->rows[i]);
        if (source->id.form == JOBID_PLAIN)
            outcome = job_outcome_with(outcome, source->rows[i].state);
        job->ended_at = MAX(job->ended_at, source->rows[i].ended_at);
    }
    if (job->state != 'C')
        job->ended_at = 0;
    else
        job->outcome = outcome;
    job->wait_status = leader->wait_status;
    job->started = source->id.form != JOBID_ARRAY && leader->started_at;
    if (job->started) {
        job->started_at = leader->started_at;
        job->elapsed = leader->elapsed;
    }
}

static int fill_components(struct job *job, const struct past_job *source)
{
    size_t most = source->id.form == JOBID_ARRAY ? 1 : source->count;
    struct job_component *components = pool_array(job->pool, most, sizeof *components);

    if (!components)
        return -1;
    job->components = components;
    for (size_t i = 0; i < source->count && job->component_count < most; i++) {
        const struct database_row *row = &source->rows[i];
        uint32_t nodes = MAX(row->node_count, 1);

        if (is_last_run(source, i))
            components[job->component_count++] = (struct job_component){
                .slurm_number = row->slurm_number,
                .node_count = nodes,
                .cpus = row->cpus,
                .same_cpus_on_each_node = nodes == 1 || nodes == row->cpus,
                .memory = row->memory,
                .hosts = job->started ? row->text[ROW_HOSTS] : NULL,
            };
    }
    return 0;
}

int job_from_database(struct job_reader *reader, const struct past_job *source, struct pool *pool,
                      struct job *job, struct errmsg *err)
{
    struct database_rows runs = past_runs(source);
    const struct database_row *leader = &runs.item[runs.count - 1];

    *job = (struct job){
        .pool = pool,
        .reader = reader,
        .from_database = true,
        .id = source->id,
        .slurm_number = leader->id.form == JOBID_ARRAY ? 0 : leader->slurm_number,
        .uid = leader->uid,
        .gid = leader->gid,
        .slurm_name = leader->text[ROW_NAME],
        .partition = leader->text[ROW_PARTITION],
        .account = leader->text[ROW_ACCOUNT],
        .work_dir = leader->text[ROW_WORK_DIR],
        .limit_minutes = leader->limit_minutes,
        .submitted_at = runs.item[0].submitted_at,
        .eligible_at = leader->eligible_at,
        .restarts = (uint32_t)runs.count - 1,
    };
    if (job_read_comments(job, leader->text[ROW_ADMIN_COMMENT], leader->text[ROW_COMMENT]) < 0)
        return errmsg_nomem(err);
    fill_state(job, source, leader);
    if (fill_components(job, source) < 0 || job_fill_names(job) < 0)
        return errmsg_nomem(err);
    return 0;
}

const char *past_cause_of_rerun(const struct database_row *run)
{
    switch (job_outcome_of(run->state, run->wait_status)) {
    case OUTCOME_NODE_FAILED:
        return "one of its nodes failed";
    case OUTCOME_PREEMPTED:
        return "it was preempted";
    default:
        return "it was requeued";
    }
}
