#include "commands/jobs/listing.h"

#include "commands/jobs/status.h"
#include "lib/jobs/job_details.h"

#include <ctype.h>
#include <string.h>

/* How far back a listing of finished jobs goes. Two weeks is PBS Pro's default, but of everyone's
 * jobs that can be millions. */
enum { DAY = 86400, DAYS_OF_ONE_USER = 14, DAYS_OF_ALL_USERS = 1, LISTING_SECONDS = 60 };

struct run {
    const struct listing *listing;
    struct finder finder;
    struct job_details details;
    const char *queue; /* only its jobs are shown; NULL for any */
    bool named;        /* the job at hand was named by its id */
    bool queue_has_jobs;
};

static bool is_left_out(const struct run *run, const struct job *job)
{
    enum finished_jobs finished = run->listing->finished;

    if (run->listing->only_arrays && job->id.form == JOBID_PLAIN)
        return true;
    if (job->state != 'C' || run->named)
        return false;
    return finished == FINISHED_IF_NAMED || finished == FINISHED_REFUSED;
}

static void show_one(struct run *run, struct job job, bool is_member)
{
    struct errmsg err;
    bool taken;

    /* A native job may wait in several partitions at once. */
    if (run->queue && !name_list_has(job.queue, run->queue))
        return;
    run->queue_has_jobs = true;
    if (is_left_out(run, &job))
        return;
    if (filter_test(&run->listing->filter, &job, &taken, &err) < 0)
        command_fail(&err);
    if (!taken)
        return;
    /* The elements of an array are a listing, and a listing asks no node. */
    if (run->listing->details && run->named && (!is_member || job.state == 'C'))
        job_details_add(&run->details, &job);
    run->listing->show(&job);
}

static void show_job(struct run *run, const struct slurm_job *source)
{
    bool as_elements = run->listing->elements && source->id.form == JOBID_ARRAY;
    struct job_walk walk = {0};
    struct slurm_job element;

    if (!as_elements || run->listing->with_arrays)
        show_one(run, status_job(source), false);
    while (as_elements && job_next_element(source, &walk, &element))
        show_one(run, status_job(&element), true);
}

static void show_past_job(struct run *run, const struct past_job *source)
{
    bool as_elements = run->listing->elements && source->id.form == JOBID_ARRAY;
    struct past_walk walk = {0};
    struct past_job element;

    if (!as_elements || run->listing->with_arrays)
        show_one(run, status_past_job(source), false);
    while (as_elements && past_next_element(source, &walk, &element))
        show_one(run, status_past_job(&element), true);
}

/* The controller has forgotten a job that the database shows as unfinished only if their link
 * broke. Nothing true can be said of it then. */
static bool has_finished(const struct past_job *source)
{
    return status_past_job(source).state == 'C';
}

static int show_forgotten_jobs(struct run *run, const uid_t *user, struct errmsg *err)
{
    time_t days = user ? DAYS_OF_ONE_USER : DAYS_OF_ALL_USERS;
    struct database_query query = {
        .since = status_reader.now - days * DAY, .user = user, .seconds = LISTING_SECONDS};
    struct database_rows rows;
    struct slurm_job known;
    struct history history;
    struct past_job past;
    size_t position = 0;

    if (database_load(&command_pool, &query, &rows, err) < 0)
        return -1;
    history = history_of(rows);
    while (history_next(&history, &position, &past)) {
        if (!job_table_find(&run->finder.table, past.id, &known) && has_finished(&past))
            show_past_job(run, &past);
    }
    return 0;
}

/* With a policy that does not load, nobody can tell that a queue is unknown. */
static int check_queue(const char *name, struct errmsg *err)
{
    const struct policy *policy = status_policy(err);
    struct queue queue;

    if (!policy || policy_queue(policy, name))
        return 0;
    return policy_find_queue(policy, status_inventory(), name, &queue, err);
}

static int show_queue(struct run *run, const char *destination, struct errmsg *err)
{
    uid_t uid = 0;
    bool one_user = filter_only_user(&run->listing->filter, &uid);
    struct slurm_job source;
    size_t position = 0;
    int result = 0;

    run->queue = status_queue_name(destination);
    run->named = false;
    run->queue_has_jobs = false;
    finder_load(&run->finder,
                (struct job_scope){.kind = one_user ? SCOPE_USER : SCOPE_ALL, .number = uid});
    if (run->listing->finished == FINISHED_HISTORY)
        result = show_forgotten_jobs(run, one_user ? &uid : NULL, err);
    while (job_table_next(&run->finder.table, &position, &source))
        show_job(run, &source);
    if (result < 0 || !run->queue || run->queue_has_jobs)
        return result;
    return check_queue(run->queue, err);
}

static int refuse_unknown(const struct run *run, struct jobid id, struct errmsg *err)
{
    const char *words =
        run->listing->finished == FINISHED_SHOWN ? "Unknown Job Id Error" : "Unknown Job Id";
    char text[JOBID_TEXT_SIZE];

    return errmsg_set(err, STATUS_UNKNOWN_JOB, "%s %s", words,
                      jobid_format(id, status_server(), text));
}

static int show_forgotten_job(struct run *run, struct jobid id, struct errmsg *err)
{
    struct past_job past;

    /* Scripts wait for a job with "while qstat ID". */
    if (run->listing->finished != FINISHED_HISTORY)
        return refuse_unknown(run, id, err);
    if (job_details_find(&run->details, id, &past, err) < 0)
        return err->status == STATUS_UNKNOWN_JOB ? refuse_unknown(run, id, err) : -1;
    if (!has_finished(&past))
        return refuse_unknown(run, id, err);
    show_past_job(run, &past);
    return 0;
}

static int show_named_job(struct run *run, struct jobid id, struct errmsg *err)
{
    struct slurm_job source;

    run->queue = NULL;
    run->named = true;
    if (!finder_find(&run->finder, id, &source))
        return show_forgotten_job(run, id, err);
    if (run->listing->finished == FINISHED_REFUSED && status_refuse_finished(&source, err) < 0)
        return -1;
    show_job(run, &source);
    return 0;
}

static int show_operand(struct run *run, const char *operand, struct errmsg *err)
{
    struct errmsg as_queue;
    struct jobid id;

    if (jobid_parse(operand, &id, err) == 0)
        return show_named_job(run, id, err);
    /* A partition may have a name such as 24h. If none has, it was meant as an id. */
    return show_queue(run, operand, isdigit((unsigned char)*operand) ? &as_queue : err);
}

static struct job_details details_of(char *const *operands, size_t count)
{
    struct jobid *ids = command_need(pool_array(&command_pool, count, sizeof *ids));
    struct job_details details = {.pool = &command_pool, .ids = ids};
    struct errmsg ignored;

    for (size_t i = 0; i < count; i++) {
        if (jobid_parse(operands[i], &ids[details.count], &ignored) == 0)
            details.count++;
    }
    return details;
}

int listing_run(const struct listing *listing, char *const *operands, size_t count)
{
    struct run run = {.listing = listing, .finder = {.expected = count, .hosts = listing->hosts}};
    struct errmsg err;
    int status = 0;

    if (!count)
        return listing_of_queue(listing, "");
    run.details = details_of(operands, count);
    for (size_t i = 0; i < count; i++) {
        if (show_operand(&run, operands[i], &err) < 0)
            status = command_report(&err);
    }
    job_table_release(&run.finder.table);
    return status;
}

/* The jobs are not freed: the command ends next, and freeing 10,000 takes a tenth of its time. */
int listing_of_queue(const struct listing *listing, const char *destination)
{
    static struct run run;
    struct errmsg err;

    run = (struct run){.listing = listing, .finder.hosts = listing->hosts};
    return show_queue(&run, destination, &err) < 0 ? command_report(&err) : 0;
}
