/* watch.c: releases or deletes the jobs that wait for a dependency which Slurm lacks. */
#include "plugins/job_submit/background/duties.h"

#include "lib/jobs/job_change.h"
#include "lib/jobs/job_holds.h"
#include "lib/jobs/job_watch.h"
#include "plugins/job_submit/background/holds.h"
#include "plugins/job_submit/background/thread.h"

#include <signal.h>
#include <slurm/spank.h>

/* Nothing tells a plugin when a job starts or ends. */
enum { LOOK_MS = 1000 };

struct watching {
    struct watch_view view;
    bool has_precursors;
};

static int prepare(struct round *round, struct watching *watching, struct errmsg *err)
{
    time_t loading = (time_t)((thread_clock() - round->begun) / THREAD_SECOND) + 1;
    struct precursor *precursors;

    if (watching->has_precursors)
        return 0;
    if (job_find_precursors(&round->jobs, &round->pool, &precursors, err) < 0)
        return -1;
    watching->view = (struct watch_view){.jobs = &round->jobs,
                                         .precursors = precursors,
                                         .complete_until = round->now - loading,
                                         .keep_before = round->now - slurm_conf.min_job_age / 4};
    watching->has_precursors = true;
    return 0;
}

static int store(struct round *round, const struct job *job, const struct record *record,
                 struct errmsg *err)
{
    job_desc_msg_t nothing = job_update_nothing();

    return round_store(round, job_slurm_info(job), &nothing, record, err);
}

/* As in Torque, the job goes. Slurm takes no update afterwards, so the cause is written first. */
static int delete_lost(struct round *round, const struct job *job, struct record *record,
                       const struct errmsg *cause, struct errmsg *err)
{
    /* Of an array, only this batch is meant. */
    enum request_kind kind = job->id.form == JOBID_ARRAY ? REQUEST_SIGNAL : REQUEST_KILL;
    struct job_change change = {0};

    record->verdict = (struct change_verdict){VERDICT_UNASKED, cause->status, cause->text};
    if (store(round, job, record, err) < 0 || job_change_add(&change, job, kind, SIGKILL, err) < 0)
        return -1;
    return job_change_send(&change, err);
}

static int watch_job(struct round *round, const struct job *job, struct watching *watching,
                     struct errmsg *err)
{
    struct watch_result result = {.state = WATCH_MET};
    struct record record;

    if (!round_read_record(job->pool, job_slurm_info(job), &record))
        return 0;
    if (!job_was_run_by_hand(job)) {
        if (prepare(round, watching, err) < 0 ||
            job_watch(&watching->view, job, &record, &result, err) < 0)
            return -1;
    }
    if (result.state == WATCH_LOST)
        return delete_lost(round, job, &record, &result.cause, err);
    if (result.state == WATCH_MET) {
        record.awaits_jobs = false;
        record.met = NULL;
        return holds_settle(round, job, &record, err);
    }
    record.met = result.met;
    return result.met ? store(round, job, &record, err) : 0;
}

static void look_at(struct round *round, const struct job *job, void *watching)
{
    struct errmsg err;

    if (!job->head || !job->head->awaits_jobs || job->started)
        return;
    round_look_again(round, LOOK_MS);
    if (job->head->unsettled || round_has_changed(round, job_slurm_info(job)))
        return;
    if (watch_job(round, job, watching, &err) < 0 && !job_error_is_state(&err))
        slurm_error("nodespec: job %s: cannot follow its dependency: %s", job->full_id, err.text);
}

void watch_dependencies(struct round *round)
{
    struct watching watching = {0};

    round_visit_unfinished(round, look_at, &watching);
}
