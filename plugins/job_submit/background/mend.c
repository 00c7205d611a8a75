/* mend.c: the duty that keeps a job's components together. When a node fails, Slurm may requeue
 * some and leave the others running or ended: the job is then stranded, or runs again with only
 * part of its nodes. */
#include "plugins/job_submit/background/duties.h"

#include "lib/slurm/error.h"
#include "plugins/job_submit/background/waiting.h"

#include <signal.h>
#include <slurm/spank.h>

enum {
    LOOK_MS = 2000,
    /* After a start that it had to undo, Slurm lets the components that had begun wait for two
     * minutes. Nothing ran on their nodes, so a few seconds will do. */
    NEEDLESS_PAUSE_SECONDS = 115,
};

struct states {
    size_t pending, running;
    bool is_completing;
    bool has_lost_nodes; /* a component has ended through no wish of the job's owner */
};

static struct states count_states(const struct slurm_job *job)
{
    struct states states = {0};

    for (size_t i = 0; i < job->record_count; i++) {
        uint32_t state = job->records[i]->job_state, base = state & JOB_STATE_BASE;

        if (state & JOB_COMPLETING)
            states.is_completing = true;
        if (base == JOB_PENDING)
            states.pending++;
        else if (base == JOB_RUNNING || base == JOB_SUSPENDED)
            states.running++;
        else if (base == JOB_NODE_FAIL || base == JOB_BOOT_FAIL || base == JOB_PREEMPTED)
            states.has_lost_nodes = true;
    }
    return states;
}

static void requeue(const slurm_job_info_t *leader, char *id)
{
    job_array_resp_msg_t *outcomes = NULL;
    int code = error_code(slurm_requeue2(id, 0, &outcomes));
    struct errmsg err;

    slurm_free_job_array_resp(outcomes);
    /* Slurm reports on the components that were pending already, and requeues the others. */
    if (code != ESLURM_JOB_PENDING && error_check(code, &err) < 0)
        round_log_failure(leader, "lost some of its nodes, and cannot be requeued", &err);
    else
        slurm_info("nodespec: job %u lost some of its nodes, and is requeued whole",
                   leader->job_id);
}

static void cancel(const slurm_job_info_t *leader, char *id)
{
    int code = error_code(slurm_kill_job2(id, SIGKILL, 0, NULL));
    struct errmsg err;

    if (code != ESLURM_ALREADY_DONE && error_check(code, &err) < 0)
        round_log_failure(leader, "lost some of its nodes, and cannot be ended", &err);
    else
        slurm_info("nodespec: job %u lost some of its nodes, and is ended whole", leader->job_id);
}

static void end_needless_pause(struct round *round, const struct slurm_job *job)
{
    size_t pausing = 0;

    for (size_t i = 0; i < job->record_count; i++) {
        time_t left = job->records[i]->eligible_time - round->now;

        if (left > NEEDLESS_PAUSE_SECONDS || round_has_changed(round, job->records[i]))
            return;
        if (left > 0)
            pausing++;
    }
    /* A begin time that all of them have is the owner's, or follows a real run. */
    if (pausing == job->record_count)
        return;
    for (size_t i = 0; i < job->record_count; i++) {
        job_desc_msg_t change;
        struct errmsg err;

        if (job->records[i]->eligible_time <= round->now)
            continue;
        slurm_init_job_desc_msg(&change);
        change.begin_time = round->now;
        if (round_store(round, job->records[i], &change, NULL, &err) < 0)
            round_log_failure(job->records[i], "cannot shorten its pause", &err);
    }
}

static bool is_fault_tolerant(struct round *round, const slurm_job_info_t *leader)
{
    struct record record;

    return round_read_record(&round->pool, leader, &record) &&
           record.attributes.text[ATTR_FAULT_TOLERANT];
}

static void mend(struct round *round, const struct slurm_job *job)
{
    const slurm_job_info_t *leader = job->records[0];
    struct states states = count_states(job);
    bool leader_has_ended = (leader->job_state & JOB_STATE_BASE) > JOB_SUSPENDED;
    bool goes_on_without_some = states.running && states.has_lost_nodes;
    char id[sizeof "4294967295"];

    if (states.pending == job->record_count && !states.is_completing) {
        end_needless_pause(round, job);
        return;
    }
    if (states.pending || states.running)
        round_look_again(round, LOOK_MS);
    if (states.is_completing || (!states.pending && !goes_on_without_some))
        return;
    if (!states.pending && !leader_has_ended && is_fault_tolerant(round, leader))
        return;
    snprintf(id, sizeof id, "%u", leader->job_id);
    if (leader_has_ended || !leader->requeue || !leader->batch_flag)
        cancel(leader, id);
    else
        requeue(leader, id);
}

void mend_split_jobs(struct round *round)
{
    size_t position = 0;
    struct slurm_job job;

    while (job_table_next(&round->jobs, &position, &job))
        if (job.records[0]->het_job_id && waiting_has_unlike_parts(job.records[0]))
            mend(round, &job);
}
