#include "lib/jobs/job_verdict.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { FIRST_PAUSE_MS = 10, LONGEST_PAUSE_MS = 400, PID_BITS = 22 };

/* The same for all of one command, so that a job which it names twice still has its verdict. */
static uint32_t own_id(const struct job_reader *reader)
{
    uint32_t id = (uint32_t)reader->now << PID_BITS ^ (uint32_t)getpid();

    return id ? id : 1;
}

int job_change_ask(struct job_change *change, const struct job *job, struct change wish,
                   struct job_notes notes, struct errmsg *err)
{
    job_desc_msg_t update = job_update_nothing();

    wish.id = own_id(job->reader);
    notes.change = change_encode(&wish, job->pool);
    if (notes.change)
        update.comment = job_notes_write(job->pool, job_slurm_info(job)->comment, &notes);
    if (!update.comment)
        return errmsg_nomem(err);
    if (strlen(update.comment) > COMMENT_MAX)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "the change and the job's comment are together over the limit of %d "
                          "bytes; shorten one, or delete the job and resubmit it",
                          COMMENT_MAX);
    if (job_change_component(change, job, 0, update, err) < 0)
        return -1;
    change->ticket.id = wish.id;
    change->ticket.count += job_batch_size(job->source);
    return 0;
}

/* What one look at a job's batches shows. */
struct progress {
    size_t waiting, made;
    size_t passed_over, refused; /* as they have started or ended; and for other causes */
    struct errmsg refusal;       /* of the latter, if there is one */
    struct job_change withdrawal;
};

static void note_refusal(struct progress *progress, const struct job *job,
                         const struct errmsg *refusal)
{
    if (!job_error_is_state(refusal) || !progress->refused)
        progress->refusal = *refusal;
    if (job_error_is_state(refusal))
        progress->passed_over += job_batch_size(job->source);
    else
        progress->refused++;
}

static bool still_asks(const struct job *job, uint32_t id)
{
    struct errmsg ignored;
    struct change asked;

    if (!job->notes.change)
        return false;
    change_parse(job->pool, job->notes.change, &asked, &ignored);
    return asked.id == id;
}

static void read_verdict(const struct job *job, uint32_t id, struct progress *progress)
{
    const char *text = record_in_comment(job_slurm_info(job)->admin_comment);
    struct errmsg refusal;
    struct record record;

    if (!text || record_parse(job->pool, text, &record, &refusal) < 0 || record.verdict.id != id)
        return;
    if (!record.verdict.status) {
        progress->made += job_batch_size(job->source);
        return;
    }
    errmsg_format(&refusal, record.verdict.status, "%s",
                  record.verdict.text ? record.verdict.text : "the controller refused");
    note_refusal(progress, job, &refusal);
}

static int look_at(const struct job *job, uint32_t id, struct progress *progress,
                   struct errmsg *err)
{
    struct job_notes without = job->notes;
    struct errmsg refusal;

    if (!still_asks(job, id)) {
        read_verdict(job, id, progress);
        return 0;
    }
    /* Slurm lets nobody write to a job that has ended. */
    if (job->state == 'C' || job->state == 'E') {
        errmsg_format(&refusal, STATUS_BAD_STATE, BAD_STATE "it has already ended");
        note_refusal(progress, job, &refusal);
        return 0;
    }
    progress->waiting++;
    without.change = NULL;
    return job_change_update(&progress->withdrawal, job, job_update_nothing(), &without, err);
}

static int look(struct job_reader *reader, const struct job_table *table, uint32_t number,
                uint32_t id, struct pool *pool, struct progress *progress, struct errmsg *err)
{
    struct job_walk walk = {0};
    struct slurm_job whole, batch;
    struct job job;

    *progress = (struct progress){0};
    if (!job_table_find(table, (struct jobid){.number = number}, &whole))
        return errmsg_set(err, STATUS_UNKNOWN_JOB, "Unknown Job Id");
    while (job_next_batch(&whole, &walk, &batch))
        if (job_from_controller(reader, &batch, pool, &job, err) < 0 ||
            look_at(&job, id, progress, err) < 0)
            return -1;
    return 0;
}

static int conclude(struct progress *progress, size_t asked, struct errmsg *err)
{
    /* The controller may be at work on it this very moment. */
    if (progress->waiting) {
        job_change_send(&progress->withdrawal, err);
        return errmsg_set(err, STATUS_FAILED,
                          "the controller gave no verdict in %d seconds, and may or may not have "
                          "made the change; see qstat -f, and ask an admin to run nodespec doctor",
                          VERDICT_WAIT_SECONDS);
    }
    if (progress->refused || (progress->passed_over && !progress->made)) {
        *err = progress->refusal;
        return progress->made ? errmsg_prefix(err, "only some of its elements were changed") : -1;
    }
    if (progress->made + progress->passed_over < asked)
        return errmsg_set(err, STATUS_FAILED,
                          "another command changed the job at the same moment, so this change may "
                          "not have been made; see qstat -f");
    return 0;
}

static time_t seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

int job_await_verdict(struct job_reader *reader, uint32_t number, struct job_ticket ticket,
                      struct errmsg *err)
{
    const struct job_scope scope = {.kind = SCOPE_JOB, .number = number};
    time_t deadline = seconds_now() + VERDICT_WAIT_SECONDS;
    unsigned pause = FIRST_PAUSE_MS;
    struct job_table table = {0};
    struct pool pool = {0};
    struct progress progress = {0};
    int result;

    for (;;) {
        result = job_table_load(&table, scope, err);
        if (result == 0)
            result = look(reader, &table, number, ticket.id, &pool, &progress, err);
        if (result < 0 || !progress.waiting || seconds_now() > deadline)
            break;
        pool_release(&pool);
        usleep(pause * 1000);
        pause = MIN(pause * 3 / 2, LONGEST_PAUSE_MS);
    }
    if (result == 0)
        result = conclude(&progress, ticket.count, err);
    else
        errmsg_format_before(err, "the change was asked for, and may yet be made");
    job_table_release(&table);
    pool_release(&pool);
    return result;
}
