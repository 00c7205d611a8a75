#include "lib/jobs/job_controller.h"

#include "lib/formats/ending.h"
#include "lib/options/mail.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <string.h>
#include <sys/param.h>

enum { CORES_TEXT_SIZE = 2048 };

static uint32_t base_state(const slurm_job_info_t *info)
{
    return info->job_state & JOB_STATE_BASE;
}

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

static unsigned controllers_holds(const struct job *job)
{
    unsigned holds = job_in_stopped_queue(job) ? HOLD_QUEUE : 0;

    if (job->head && job->head->awaits_jobs)
        holds |= HOLD_DEPENDENCY;
    return holds;
}

/* Slurm keeps a single hold, as a priority of 0, and only the reason tells whose it is. */
static unsigned holds_of(const struct job *job, const slurm_job_info_t *info)
{
    bool pending = base_state(info) == JOB_PENDING;
    unsigned ours = pending ? controllers_holds(job) : 0;
    unsigned holds = 0;

    if (info->priority == 0 && info->state_reason == WAIT_HELD_USER)
        holds = !ours || job->head->user_hold ? HOLD_USER : 0;
    else if (info->priority == 0 && (pending || info->state_reason == WAIT_HELD))
        holds = job->notes.user_hold ? HOLD_SYSTEM | HOLD_USER : HOLD_SYSTEM;
    if (info->priority == 0)
        holds |= ours;
    if (pending && unless_empty(info->dependency))
        holds |= HOLD_DEPENDENCY;
    if (pending && info->state_reason == WAIT_ARRAY_TASK_LIMIT)
        holds |= HOLD_SLOT_LIMIT;
    return holds;
}

/* The background pass gives a new job a begin time of its own, which is no user's business. */
static bool is_gated(const struct job *job, const slurm_job_info_t *info)
{
    const struct record *record = info->eligible_time > job->reader->now ? job_record(job) : NULL;

    return record && record->tending.gate == info->eligible_time;
}

static char state_of(const struct job *job, const slurm_job_info_t *info)
{
    switch (base_state(info)) {
    case JOB_PENDING:
        if (holds_of(job, info) & ~HOLD_QUEUE)
            return 'H';
        /* Slurm puts off a requeued job by itself; that is not the user's -a. */
        if (info->restart_cnt || is_gated(job, info))
            return 'Q';
        return info->eligible_time > job->reader->now ? 'W' : 'Q';
    case JOB_RUNNING:
        return 'R';
    case JOB_SUSPENDED:
        return 'S';
    default:
        return info->job_state & (JOB_COMPLETING | JOB_STAGE_OUT) ? 'E' : 'C';
    }
}

/* An array is as far along as its most active element, which then speaks for it. */
static const slurm_job_info_t *most_active(const struct job *job, const struct slurm_job *array)
{
    static const char by_activity[] = "CHWQESR";
    const slurm_job_info_t *chosen = array->records[0];
    const char *highest = by_activity;

    for (size_t i = 0; i < array->record_count; i++) {
        const char *activity = strchr(by_activity, state_of(job, array->records[i]));

        if (activity > highest) {
            highest = activity;
            chosen = array->records[i];
        }
    }
    return chosen;
}

static void fill_array_state(struct job *job, const slurm_job_info_t *info)
{
    job->holds = holds_of(job, info);
    job->state = state_of(job, info);
    if (job->state == 'E')
        job->state = 'R';
}

/* A heterogeneous job follows its leader, but waits for any component and ends with the last. */
static void fill_state(struct job *job, const struct slurm_job *source)
{
    const slurm_job_info_t *leader = source->records[0];

    job->state = state_of(job, leader);
    for (size_t i = 0; i < source->record_count; i++) {
        char state = state_of(job, source->records[i]);

        job->holds |= holds_of(job, source->records[i]);
        if (job->state == 'C' && state != 'C')
            job->state = 'E';
        else if (job->state == 'Q' && state == 'H')
            job->state = 'H';
    }
    /* Slurm gives a start time even to a job that was deleted while it waited, but no nodes. */
    if (job->state == 'C')
        job->started = unless_empty(leader->nodes) != NULL;
    else
        job->started = base_state(leader) != JOB_PENDING;
}

/* suspend_time is when the job was last suspended or resumed, and pre_sus_time what came before. */
static uint64_t elapsed_of(const struct job *job, const slurm_job_info_t *info)
{
    time_t from = info->suspend_time ? info->suspend_time : info->start_time;
    time_t to = job->state == 'R' ? job->reader->now : info->end_time;

    if (job->state == 'S' || to < from)
        return (uint64_t)info->pre_sus_time;
    return (uint64_t)(info->pre_sus_time + to - from);
}

/* Slurm knows only that the job failed. Its status tells whether the starter ended it. */
static enum outcome outcome_of_failure(int wait_status)
{
    switch (ending_status(wait_status)) {
    case 0:
    case ENDING_NOT_LAUNCHED:
        return OUTCOME_NOT_LAUNCHED;
    case ENDING_ABORTED:
        return OUTCOME_ABORTED;
    case ENDING_UNDELIVERED:
        return OUTCOME_UNDELIVERED;
    case ENDING_OVER_MEMORY:
        return OUTCOME_MEMORY;
    case ENDING_OVER_CPU_TIME:
        return OUTCOME_CPU_TIME;
    default:
        return OUTCOME_SCRIPT;
    }
}

enum outcome job_outcome_with(enum outcome so_far, uint32_t slurm_state)
{
    bool lost_node = (slurm_state & JOB_STATE_BASE) == JOB_NODE_FAIL;

    return so_far == OUTCOME_DELETED && lost_node ? OUTCOME_NODE_FAILED : so_far;
}

enum outcome job_outcome_of(uint32_t slurm_state, int wait_status)
{
    switch (slurm_state & JOB_STATE_BASE) {
    case JOB_PENDING:
    case JOB_RUNNING:
    case JOB_SUSPENDED:
        return OUTCOME_NONE;
    case JOB_CANCELLED:
        return OUTCOME_DELETED;
    case JOB_PREEMPTED:
        return OUTCOME_PREEMPTED;
    case JOB_TIMEOUT:
        return OUTCOME_WALLTIME;
    case JOB_DEADLINE:
        return OUTCOME_DEADLINE;
    case JOB_OOM:
        return OUTCOME_MEMORY;
    case JOB_NODE_FAIL:
        return OUTCOME_NODE_FAILED;
    case JOB_BOOT_FAIL:
        return OUTCOME_BOOT_FAILED;
    case JOB_FAILED:
        return outcome_of_failure(wait_status);
    default:
        return OUTCOME_SCRIPT;
    }
}

/* A job of several components starts with the last of them. */
static time_t expected_start_of(const struct job *job, const slurm_job_info_t *first)
{
    size_t count = job->id.form == JOBID_ARRAY ? 1 : job->source->record_count;
    time_t latest = 0;

    for (size_t i = 0; i < count; i++) {
        const slurm_job_info_t *info = i ? job->source->records[i] : first;

        if (!info->start_time || is_gated(job, info))
            return 0;
        latest = MAX(latest, info->start_time);
    }
    return MAX(latest, job->reader->now);
}

static bool has_lost_dependency(const struct job *job)
{
    if (job->state != 'C' || job->started)
        return false;
    if (job->dependency && strstr(job->dependency, "(failed)"))
        return true;
    return job->head && job->head->awaits_jobs && job_controllers_word(job);
}

static void fill_progress(struct job *job, const slurm_job_info_t *info)
{
    job->submitted_at = info->submit_time;
    job->eligible_at = is_gated(job, info) ? info->submit_time : info->eligible_time;
    job->priority = info->priority;
    job->restarts = info->restart_cnt;
    if (job->started) {
        job->started_at = info->start_time;
        job->elapsed = elapsed_of(job, info);
        job->first_host = info->batch_host;
    }
    if (job_is_waiting(job) && !job->holds)
        job->expected_start = expected_start_of(job, info);
    if (job->state == 'C')
        job->ended_at = info->end_time;
    job->wait_status = (int)info->exit_code;
    job->outcome = job_outcome_of(info->job_state, job->wait_status);
    for (size_t i = 1; job->id.form == JOBID_PLAIN && i < job->source->record_count; i++)
        job->outcome = job_outcome_with(job->outcome, job->source->records[i]->job_state);
    if (has_lost_dependency(job))
        job->outcome = OUTCOME_LOST_DEPENDENCY;
}

static int mail_events_of(uint16_t mail_type)
{
    int events = 0;

    if (mail_type & MAIL_JOB_FAIL)
        events |= MAIL_ON_FAILURE;
    if (mail_type & MAIL_JOB_BEGIN)
        events |= MAIL_ON_BEGIN;
    if (mail_type & MAIL_JOB_END)
        events |= MAIL_ON_END;
    return events;
}

static void fill_submission(struct job *job, const slurm_job_info_t *info)
{
    bool is_element = job->id.form == JOBID_ELEMENT;

    if (job->id.form == JOBID_PLAIN || (is_element && info->array_task_id != NO_VAL))
        job->slurm_number = info->job_id;
    job->uid = info->user_id;
    job->gid = info->group_id;
    job->slurm_name = info->name;
    job->partition = info->partition;
    job->account = job->notes.account ? job->notes.account : info->account;
    job->qos = info->qos;
    job->work_dir = info->work_dir;
    job->output_pattern = unless_empty(info->std_out);
    job->error_pattern = unless_empty(info->std_err);
    job->dependency = unless_empty(info->dependency);
    job->mail_user = info->mail_user;
    job->mail_events = mail_events_of(info->mail_type);
    job->interactive = !info->batch_flag;
    job->rerunnable = info->requeue;
    job->limit_minutes = info->time_limit;
    job->submit_host = info->alloc_node;
    /* The controller knows a client on its own host as localhost. */
    if (text_equal(info->alloc_node, "localhost") && slurm_conf.control_cnt)
        job->submit_host = slurm_conf.control_machine[0];
}

/* Slurm gives the CPUs as runs of nodes that have equally many. */
static int fill_hosts(struct pool *pool, const slurm_job_info_t *info,
                      struct job_component *component)
{
    const struct job_resources_start *given = (const void *)info->job_resrcs;
    char text[CORES_TEXT_SIZE];
    size_t count = 0, host = 0;
    const char **cores;
    uint32_t *cpus;

    for (uint32_t run = 0; run < given->run_count; run++)
        count += given->run_nodes[run];
    cpus = pool_array(pool, count, sizeof *cpus);
    cores = pool_array(pool, count, sizeof *cores);
    if (!cpus || !cores)
        return -1;
    for (uint32_t run = 0; run < given->run_count; run++) {
        for (uint32_t i = 0; i < given->run_nodes[run]; i++)
            cpus[host++] = given->run_cpus[run];
    }
    for (host = 0; host < count; host++) {
        compat_job_cores(info, (int)host, text, sizeof text);
        cores[host] = pool_strdup(pool, text);
        if (!cores[host])
            return -1;
    }
    component->cpus_on_host = cpus;
    component->cores_on_host = cores;
    component->host_count = count;
    return 0;
}

static uint64_t memory_of(const slurm_job_info_t *info, uint32_t node_count)
{
    uint64_t bytes = (info->pn_min_memory & ~MEM_PER_CPU) * MEGABYTE;

    if (info->pn_min_memory == NO_VAL64)
        return 0;
    return bytes * (info->pn_min_memory & MEM_PER_CPU ? info->num_cpus : node_count);
}

static int fill_component(const struct job *job, const slurm_job_info_t *info,
                          struct job_component *component)
{
    uint32_t nodes = MAX(info->num_nodes, 1);
    /* Given only totals, Slurm is free to spread the CPUs unevenly. */
    bool spread_is_fixed = nodes == 1 || info->num_cpus == nodes || info->ntasks_per_node;

    component->slurm_number = info->job_id;
    component->node_count = nodes;
    component->cpus = info->num_cpus;
    component->same_cpus_on_each_node = spread_is_fixed && info->num_cpus % nodes == 0;
    component->memory = memory_of(info, nodes);
    if (info->state_reason != WAIT_NO_REASON)
        component->wait_reason = slurm_job_reason_string(info->state_reason);
    component->wait_detail = unless_empty(info->state_desc);
    if (!job->started) {
        component->planned_hosts = unless_empty(info->sched_nodes);
        return 0;
    }
    component->hosts = unless_empty(info->nodes);
    return info->job_resrcs ? fill_hosts(job->pool, info, component) : 0;
}

static int fill_components(struct job *job, const slurm_job_info_t *first)
{
    size_t count = job->id.form == JOBID_ARRAY ? 1 : job->source->record_count;
    struct job_component *components = pool_array(job->pool, count, sizeof *components);

    if (!components)
        return -1;
    job->components = components;
    job->component_count = count;
    for (size_t i = 0; i < count; i++) {
        if (fill_component(job, i ? job->source->records[i] : first, &components[i]) < 0)
            return -1;
    }
    return 0;
}

int job_from_controller(struct job_reader *reader, const struct slurm_job *source,
                        struct pool *pool, struct job *job, struct errmsg *err)
{
    struct slurm_job *kept = pool_array(pool, 1, sizeof *kept);
    const slurm_job_info_t *info = source->records[0];

    *job = (struct job){.pool = pool, .reader = reader, .source = kept, .id = source->id};
    job->partition = info->partition;
    if (!kept || job_read_comments(job, info->admin_comment, info->comment) < 0)
        return errmsg_nomem(err);
    *kept = *source;
    if (source->id.form == JOBID_ARRAY) {
        info = most_active(job, source);
        job->partition = info->partition;
        if (job_read_comments(job, info->admin_comment, info->comment) < 0)
            return errmsg_nomem(err);
        fill_array_state(job, info);
    } else {
        fill_state(job, source);
    }
    fill_submission(job, info);
    fill_progress(job, info);
    if (fill_components(job, info) < 0 || job_fill_names(job) < 0)
        return errmsg_nomem(err);
    return 0;
}

const slurm_job_info_t *job_slurm_info(const struct job *job)
{
    return job->source->records[0];
}
