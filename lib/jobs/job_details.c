#include "lib/jobs/job_details.h"

#include "lib/formats/launch.h"
#include "lib/jobs/job_controller.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    USAGE_SECONDS = 3,    /* the job is shown without its usage after that */
    HISTORY_SECONDS = 15, /* without this answer there is nothing to show */
    /* A workflow tool polls for hundreds of jobs at once, and each would cost a round of requests.
     */
    MAX_JOBS_ASKED_ONE_BY_ONE = 20,
};

static int load(struct job_details *details, const struct jobid *ids, size_t count, int seconds,
                struct history *history, struct errmsg *err)
{
    struct database_query query = {.ids = ids, .id_count = count, .seconds = seconds};
    struct database_rows rows;

    if (!details->database_failure.status &&
        database_load(details->pool, &query, &rows, &details->database_failure) == 0) {
        *history = history_of(rows);
        return 0;
    }
    *err = details->database_failure;
    return -1;
}

static int load_all(struct job_details *details, int seconds, struct errmsg *err)
{
    if (details->has_history)
        return 0;
    if (load(details, details->ids, details->count, seconds, &details->history, err) < 0)
        return -1;
    details->has_history = true;
    return 0;
}

int job_details_find(struct job_details *details, struct jobid id, struct past_job *found,
                     struct errmsg *err)
{
    struct jobid array = {.number = id.number, .form = JOBID_ARRAY};
    struct history of_array;

    if (load_all(details, HISTORY_SECONDS, err) < 0)
        return -1;
    if (history_find(&details->history, id, found))
        return 0;
    /* An element that was deleted with others before it started is only in its array's row. */
    if (id.form == JOBID_ELEMENT) {
        if (load(details, &array, 1, HISTORY_SECONDS, &of_array, err) < 0)
            return -1;
        if (history_find(&of_array, id, found))
            return 0;
    }
    return errmsg_set(err, STATUS_UNKNOWN_JOB, "Unknown Job Id");
}

bool job_details_peek(struct job_details *details, struct jobid id, struct past_job *found)
{
    struct errmsg ignored;

    return load_all(details, USAGE_SECONDS, &ignored) == 0 &&
           history_find(&details->history, id, found);
}

/* The database lags behind the controller, and may so far know only an earlier run or state. */
static bool find_ended_steps(struct job_details *details, const struct job *job,
                             struct steps *steps)
{
    struct errmsg ignored;
    struct past_job past;
    struct job known;

    if (!job_details_peek(details, job->id, &past))
        return false;
    if (job_from_database(job->reader, &past, job->pool, &known, &ignored) < 0)
        return false;
    if (known.started_at != job->started_at || (job->state == 'C' && known.state != 'C'))
        return false;
    return past_steps(&past, job->pool, steps, &ignored) == 0;
}

static bool find_running_steps(struct job_details *details, const struct job *job,
                               struct steps *steps)
{
    uint32_t *numbers = pool_array(job->pool, job->component_count, sizeof *numbers);
    struct errmsg ignored;

    if (getuid() != job->uid && getuid() != 0)
        return false;
    if (!numbers || details->nodes_failed || details->count > MAX_JOBS_ASKED_ONE_BY_ONE)
        return false;
    for (size_t i = 0; i < job->component_count; i++)
        numbers[i] = job->components[i].slurm_number;
    if (steps_from_nodes(job->pool, numbers, job->component_count, USAGE_SECONDS, steps, &ignored) <
        0)
        details->nodes_failed = true;
    return !details->nodes_failed && steps->count > 0;
}

static bool add_steps(struct pool *pool, struct steps *steps, struct steps more)
{
    struct step_usage *all = pool_array(pool, steps->count + more.count, sizeof *all);

    if (!all)
        return false;
    memcpy(all, steps->item, steps->count * sizeof *all);
    memcpy(all + steps->count, more.item, more.count * sizeof *all);
    *steps = (struct steps){all, steps->count + more.count};
    return true;
}

/* The nodes know only the steps that run, and the database only those that have ended. */
static bool find_steps(struct job_details *details, const struct job *job, struct steps *steps)
{
    struct steps ended;

    if (job->state == 'C')
        return find_ended_steps(details, job, steps);
    if (!find_running_steps(details, job, steps))
        return false;
    return !find_ended_steps(details, job, &ended) || add_steps(job->pool, steps, ended);
}

static void add_usage(struct job_details *details, struct job *job)
{
    struct errmsg ignored;
    struct step_usage sum;
    struct steps steps;

    if (!job->started || !steps_are_measured() || !find_steps(details, job, &steps))
        return;
    if (steps_sum(job->pool, steps, &sum, &ignored) < 0)
        return;
    job->usage = (struct job_usage){.known = true,
                                    .cpu_seconds = sum.cpu_milliseconds / 1000,
                                    .memory = sum.memory,
                                    .virtual_memory = sum.virtual_memory};
}

static const char *arguments_in(struct pool *pool, const char *script)
{
    const char *line = text_after(script, LAUNCH_HEADER);
    struct launch launch = {0};
    struct errmsg ignored;

    if (!line || launch_decode(pool, line, &launch, &ignored) < 0)
        return NULL;
    return launch.submit_args;
}

/* Arguments can hold secrets, so they are kept in the script, which Slurm shows to no other user.
 */
static void add_arguments(const struct job_details *details, struct job *job)
{
    char *script = NULL;
    size_t length;
    FILE *stream;

    if (!job->source || !job->head || job->interactive || getuid() != job->uid)
        return;
    if (details->count > MAX_JOBS_ASKED_ONE_BY_ONE)
        return;
    stream = open_memstream(&script, &length);
    if (!stream)
        return;
    slurm_job_batch_script(stream, job->components[0].slurm_number);
    if (fclose(stream) == 0)
        job->submit_arguments = arguments_in(job->pool, script);
    free(script);
}

void job_details_add(struct job_details *details, struct job *job)
{
    add_usage(details, job);
    add_arguments(details, job);
}
