#include "lib/jobs/job.h"

#include "lib/formats/ending.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <signal.h>

/* Parsing a whole record costs more than all the rest of a job, and most listings never need it. */
struct stored_record {
    const char *text;
    const struct record *whole; /* NULL until it is asked for */
};

int job_read_comments(struct job *job, const char *admin_comment, const char *comment)
{
    const char *text = record_in_comment(admin_comment);

    job->notes = job_notes_read(job->pool, comment);
    /* A record that cannot be read must not hide its job, which then shows as a native one. */
    job->head = text ? job_reader_head(job->reader, job->pool, text) : NULL;
    job->native_head = NULL;
    if (job->head && job->head->native) {
        job->native_head = job->head;
        job->head = NULL;
    }
    if (!job->head)
        return 0;
    job->stored = pool_array(job->pool, 1, sizeof *job->stored);
    if (!job->stored)
        return -1;
    job->stored->text = text;
    return 0;
}

static const char *queue_of(const struct job *job)
{
    return job_notes_queue(&job->notes, job->head ? job->head : job->native_head, job->partition);
}

int job_fill_names(struct job *job)
{
    char id[JOBID_TEXT_SIZE];

    job->server = job->head ? job->head->server : job->reader->default_server();
    job->full_id = pool_strdup(job->pool, jobid_format(job->id, job->server, id));
    job->queue = queue_of(job);
    job->user = job_reader_user(job->reader, job->uid);
    job->name = job->slurm_name ? job->slurm_name : "";
    if (job->id.form == JOBID_ELEMENT)
        job->name = pool_printf(job->pool, "%s-%" PRIu32, job->name, job->id.index);
    if (!job->submit_host)
        job->submit_host = job->server;
    return job->full_id && job->user && job->name ? 0 : -1;
}

const struct record *job_record(const struct job *job)
{
    if (!job->head)
        return NULL;
    if (!job->stored->whole)
        job->stored->whole = job_reader_record(job->reader, job->pool, job->stored->text);
    return job->stored->whole;
}

const char *job_group(const struct job *job)
{
    return job_reader_group(job->reader, job->gid);
}

uint64_t job_walltime(const struct job *job)
{
    return job_notes_walltime(&job->notes, job_record(job), job->limit_minutes);
}

bool job_is_waiting(const struct job *job)
{
    return job->state == 'Q' || job->state == 'H' || job->state == 'W';
}

const char *job_controllers_word(const struct job *job)
{
    const struct record *record = job_record(job);

    return record && record->verdict.id == VERDICT_UNASKED ? record->verdict.text : NULL;
}

bool job_in_stopped_queue(const struct job *job)
{
    if (!job->head || !job->head->queue_stopped)
        return false;
    /* Release 0.1 left the mark on a job that it moved. */
    return job->head->owns_queue || text_equal(queue_of(job), job->head->queue);
}

bool job_exit_status(const struct job *job, int *status)
{
    enum { DELETED = ENDING_SIGNALLED + SIGTERM };
    static const int imposed[OUTCOME_COUNT] = {
        [OUTCOME_DELETED] = DELETED,
        [OUTCOME_LOST_DEPENDENCY] = DELETED,
        [OUTCOME_PREEMPTED] = DELETED,
        [OUTCOME_WALLTIME] = ENDING_OVER_WALLTIME,
        [OUTCOME_DEADLINE] = ENDING_OVER_WALLTIME,
        [OUTCOME_MEMORY] = ENDING_OVER_MEMORY,
        [OUTCOME_CPU_TIME] = ENDING_OVER_CPU_TIME,
        [OUTCOME_NODE_FAILED] = ENDING_NODE_FAILED,
        [OUTCOME_BOOT_FAILED] = ENDING_NOT_LAUNCHED,
        [OUTCOME_NOT_LAUNCHED] = ENDING_NOT_LAUNCHED,
        [OUTCOME_ABORTED] = ENDING_ABORTED,
        [OUTCOME_UNDELIVERED] = ENDING_UNDELIVERED,
    };

    if (job->state != 'C')
        return false;
    if (!job->started && job->outcome != OUTCOME_LOST_DEPENDENCY)
        return false;
    if (job->outcome == OUTCOME_SCRIPT)
        *status = ending_status(job->wait_status);
    else
        *status = imposed[job->outcome];
    return true;
}
