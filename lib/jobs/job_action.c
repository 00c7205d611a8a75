#include "lib/jobs/job_action.h"

#include "lib/jobs/job_verdict.h"

/* Without -t, the elements that Slurm keeps in one record take one request and not one each. */
static bool next_member(const struct array *indexes, const struct slurm_job *source,
                        struct job_walk *walk, struct slurm_job *member)
{
    if (!indexes->has)
        return job_next_batch(source, walk, member);
    while (job_next_element(source, walk, member)) {
        if (member->id.index <= indexes->last && indexes->has[member->id.index])
            return true;
    }
    return false;
}

/* A plan that fails half way leaves nothing of its own in the change. */
static int plan_one(const struct job_action *action, struct job_reader *reader,
                    const struct slurm_job *source, struct pool *pool, struct job_change *change,
                    struct errmsg *err)
{
    struct job_change before = *change;
    struct job job;

    if (job_from_controller(reader, source, pool, &job, err) < 0)
        return -1;
    if (action->plan(&job, action->arguments, change, err) == 0)
        return 0;
    *change = before;
    if (change->last)
        change->last->next = NULL;
    return -1;
}

int job_action_plan(const struct job_action *action, struct job_reader *reader,
                    const struct slurm_job *source, struct pool *pool, struct job_change *change,
                    struct errmsg *err)
{
    struct job_walk walk = {0};
    struct slurm_job member;
    bool any_planned = false;

    if (action->indexes.has && source->id.form != JOBID_ARRAY)
        return errmsg_set(err, STATUS_BAD_ARRAY, "-t needs a whole array; name one, like 12[]");
    if (action->whole_arrays && !action->indexes.has)
        return plan_one(action, reader, source, pool, change, err);
    errmsg_format(err, STATUS_UNKNOWN_JOB, "it has no such elements; see qstat -t");
    while (next_member(&action->indexes, source, &walk, &member)) {
        if (plan_one(action, reader, &member, pool, change, err) == 0)
            any_planned = true;
        else if (!job_error_is_state(err))
            return -1;
    }
    return any_planned ? 0 : -1;
}

int job_action_begin(const struct job_action *action, struct job_reader *reader,
                     const struct slurm_job *source, struct job_ticket *ticket, struct errmsg *err)
{
    struct job_change change = {0};
    struct pool pool = {0};
    int result = job_action_plan(action, reader, source, &pool, &change, err);

    *ticket = change.ticket;
    if (result == 0)
        result = job_change_send(&change, err);
    pool_release(&pool);
    return result;
}

/* The step before has changed the job, so it is loaded again. */
static int begin_afresh(const struct job_action *action, struct job_reader *reader, struct jobid id,
                        struct job_ticket *ticket, struct errmsg *err)
{
    struct job_table table = {0};
    struct slurm_job source;
    int result =
        job_table_load(&table, (struct job_scope){.kind = SCOPE_JOB, .number = id.number}, err);

    if (result == 0 && !job_table_find(&table, id, &source))
        result = errmsg_set(err, STATUS_UNKNOWN_JOB, "Unknown Job Id");
    if (result == 0)
        result = job_action_begin(action, reader, &source, ticket, err);
    job_table_release(&table);
    return result;
}

int job_action_finish(const struct job_action *action, struct job_reader *reader, struct jobid id,
                      struct job_ticket ticket, struct errmsg *err)
{
    bool was_judged = false;
    int result = 0;

    for (; result == 0 && action; action = action->then) {
        if (ticket.count)
            result = job_await_verdict(reader, id.number, ticket, err);
        if (result == 0 && ticket.count)
            was_judged = true;
        if (result == 0 && action->then)
            result = begin_afresh(action->then, reader, id, &ticket, err);
    }
    if (result < 0 && was_judged)
        return errmsg_prefix(err, "only part of the change was made");
    return result;
}

int job_action_apply(const struct job_action *action, struct job_reader *reader,
                     const struct slurm_job *source, struct errmsg *err)
{
    struct job_ticket ticket;

    if (job_action_begin(action, reader, source, &ticket, err) < 0)
        return -1;
    return job_action_finish(action, reader, source->id, ticket, err);
}
