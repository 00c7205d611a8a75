#include "lib/slurm/job_table.h"

#include "lib/slurm/error.h"

#include <errno.h>
#include <stdlib.h>

static uint32_t number_of(const slurm_job_info_t *info)
{
    if (info->array_job_id)
        return info->array_job_id;
    return info->het_job_id ? info->het_job_id : info->job_id;
}

/* The record of an array's waiting elements has the index NO_VAL, so it comes last. */
static uint64_t rank_of(const slurm_job_info_t *info)
{
    uint32_t within_job = info->het_job_id ? info->het_job_offset : info->array_task_id;

    return (uint64_t)number_of(info) << 32 | within_job;
}

static int compare_ranks(const void *a, const void *b)
{
    uint64_t left = rank_of(*(slurm_job_info_t *const *)a);
    uint64_t right = rank_of(*(slurm_job_info_t *const *)b);

    if (left == right)
        return 0;
    return left < right ? -1 : 1;
}

static int ask_controller(job_info_msg_t **message, struct job_scope scope)
{
    uint16_t flags = SHOW_ALL | SHOW_LOCAL | (scope.hosts ? SHOW_DETAIL : 0);

    errno = 0; /* or a failure could pass for the last call's unknown job */
    if (scope.kind == SCOPE_JOB)
        return slurm_load_job(message, scope.number, flags);
    if (scope.kind == SCOPE_USER)
        return slurm_load_job_user(message, scope.number, flags);
    return slurm_load_jobs(0, message, flags);
}

int job_table_load(struct job_table *table, struct job_scope scope, struct errmsg *err)
{
    job_table_release(table);
    if (error_check(ask_controller(&table->message, scope), err) < 0)
        return err->status == STATUS_UNKNOWN_JOB ? 0 : -1;
    if (!table->message || !table->message->record_count)
        return 0;
    table->sorted = calloc(table->message->record_count, sizeof(slurm_job_info_t *));
    if (!table->sorted)
        return errmsg_nomem(err);
    for (; table->count < table->message->record_count; table->count++)
        table->sorted[table->count] = &table->message->job_array[table->count];
    qsort(table->sorted, table->count, sizeof(slurm_job_info_t *), compare_ranks);
    return 0;
}

/* Slurm 22.05 forgets to free the first five, and 24.11 the last. The background pass would lose
 * every job's record at each round. slurm_xfree() leaves NULL, so none is freed twice. */
static void free_forgotten_texts(slurm_job_info_t *job)
{
    slurm_xfree((void **)&job->admin_comment);
    slurm_xfree((void **)&job->cluster_features);
    slurm_xfree((void **)&job->cronspec);
    slurm_xfree((void **)&job->prefer);
    slurm_xfree((void **)&job->system_comment);
#if SLURM_SINCE(24, 11)
    slurm_xfree((void **)&job->resv_ports);
#endif
}

void job_table_release(struct job_table *table)
{
    for (uint32_t i = 0; table->message && i < table->message->record_count; i++)
        free_forgotten_texts(&table->message->job_array[i]);
    slurm_free_job_info_msg(table->message);
    free(table->sorted);
    *table = (struct job_table){0};
}

/* The position of the first record that has at least this rank. */
static size_t first_from(const struct job_table *table, uint64_t rank)
{
    size_t low = 0, high = table->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (rank_of(table->sorted[middle]) < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool job_table_next(const struct job_table *table, size_t *position, struct slurm_job *job)
{
    if (*position >= table->count)
        return false;
    *job = (struct slurm_job){.records = &table->sorted[*position]};
    job->id.number = number_of(job->records[0]);
    job->id.form = job->records[0]->array_job_id ? JOBID_ARRAY : JOBID_PLAIN;
    while (*position < table->count && number_of(table->sorted[*position]) == job->id.number) {
        job->record_count++;
        ++*position;
    }
    return true;
}

/* The indexes of the elements that have no record of their own yet; NULL if there are none. */
static bitstr_t *waiting_indexes(const struct slurm_job *array)
{
    const slurm_job_info_t *last = array->records[array->record_count - 1];

    return last->array_task_id == NO_VAL ? (bitstr_t *)last->array_bitmap : NULL;
}

static struct slurm_job element_at(const struct slurm_job *array, size_t info, uint32_t index)
{
    return (struct slurm_job){{array->id.number, JOBID_ELEMENT, index}, &array->records[info], 1};
}

static bool find_element(struct slurm_job *job, uint32_t index)
{
    bitstr_t *waiting = waiting_indexes(job);
    size_t info = 0;

    while (info < job->record_count && job->records[info]->array_task_id != index)
        info++;
    if (info == job->record_count) {
        if (!waiting || index >= slurm_bit_size(waiting) || !slurm_bit_test(waiting, index))
            return false;
        info = job->record_count - 1;
    }
    *job = element_at(job, info, index);
    return true;
}

bool job_table_find(const struct job_table *table, struct jobid id, struct slurm_job *job)
{
    size_t position = first_from(table, (uint64_t)id.number << 32);

    if (!job_table_next(table, &position, job) || job->id.number != id.number)
        return false;
    if (id.form == JOBID_PLAIN)
        return true;
    if (job->id.form != JOBID_ARRAY)
        return false;
    return id.form == JOBID_ARRAY || find_element(job, id.index);
}

bool job_next_element(const struct slurm_job *job, struct job_walk *walk, struct slurm_job *element)
{
    bitstr_t *waiting;
    uint32_t next;

    if (job->id.form != JOBID_ARRAY)
        return job_next_batch(job, walk, element);
    waiting = waiting_indexes(job);
    next = walk->info < job->record_count ? job->records[walk->info]->array_task_id : NO_VAL;
    /* The waiting elements that come before the next one with a record of its own. */
    for (; waiting && walk->index < next && walk->index < slurm_bit_size(waiting); walk->index++) {
        if (slurm_bit_test(waiting, walk->index)) {
            *element = element_at(job, job->record_count - 1, walk->index++);
            return true;
        }
    }
    if (next == NO_VAL)
        return false;
    *element = element_at(job, walk->info++, next);
    return true;
}

bool job_next_batch(const struct slurm_job *job, struct job_walk *walk, struct slurm_job *batch)
{
    if (walk->info >= job->record_count)
        return false;
    if (job->id.form != JOBID_ARRAY) {
        *batch = *job;
        walk->info = job->record_count;
        return true;
    }
    *batch = element_at(job, walk->info, job->records[walk->info]->array_task_id);
    if (batch->id.index == NO_VAL)
        batch->id = job->id;
    walk->info++;
    return true;
}

uint32_t job_batch_size(const struct slurm_job *batch)
{
    if (batch->id.form != JOBID_ARRAY)
        return 1;
    return waiting_indexes(batch) ? (uint32_t)slurm_bit_set_count(waiting_indexes(batch)) : 0;
}

job_step_info_response_msg_t *job_steps_load(void)
{
    job_step_info_response_msg_t *steps = NULL;
#if SLURM_SINCE(25, 11)
    int result = slurm_get_job_steps(NULL, &steps, SHOW_ALL | SHOW_LOCAL);
#else
    int result = slurm_get_job_steps(0, NO_VAL, NO_VAL, &steps, SHOW_ALL | SHOW_LOCAL);
#endif

    return result == SLURM_SUCCESS ? steps : NULL;
}
