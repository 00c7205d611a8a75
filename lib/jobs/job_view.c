#include "lib/jobs/job_view.h"

#include "lib/util/text.h"

#include <grp.h>
#include <inttypes.h>
#include <pwd.h>
#include <search.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

/* Torque's exit_status for a job that did not end by itself. */
enum {
    EXIT_SIGNALLED = 256,
    EXIT_DELETED = EXIT_SIGNALLED + SIGTERM,
    EXIT_NOT_LAUNCHED = -1,
    EXIT_NODE_FAILED = -4,
    EXIT_OVER_MEMORY = -10,
    EXIT_OVER_WALLTIME = -11,
};

struct known_name {
    uint32_t id;
    const char *name;
};

static int compare_ids(const void *a, const void *b)
{
    uint32_t left = ((const struct known_name *)a)->id, right = ((const struct known_name *)b)->id;

    return (left > right) - (left < right);
}

static const char *look_up_user(uint32_t id)
{
    const struct passwd *user = getpwuid(id);

    return user ? user->pw_name : NULL;
}

static const char *look_up_group(uint32_t id)
{
    const struct group *group = getgrgid(id);

    return group ? group->gr_name : NULL;
}

/* Asks the directory once for each id. */
static const char *name_of(struct viewer *viewer, void **known, uint32_t id,
                           const char *(*look_up)(uint32_t))
{
    struct known_name key = {.id = id}, *entry, **found = tfind(&key, known, compare_ids);
    const char *name;

    if (found)
        return (*found)->name;
    entry = pool_array(&viewer->name_pool, 1, sizeof *entry);
    if (!entry)
        return NULL;
    name = look_up(id);
    entry->id = id;
    entry->name = name ? pool_strdup(&viewer->name_pool, name)
                       : pool_printf(&viewer->name_pool, "%" PRIu32, id);
    return tsearch(entry, known, compare_ids) ? entry->name : NULL;
}

static void leave_to_pool(void *entry)
{
    (void)entry;
}

void viewer_release(struct viewer *viewer)
{
    tdestroy(viewer->users, leave_to_pool);
    tdestroy(viewer->groups, leave_to_pool);
    pool_release(&viewer->scratch);
    pool_release(&viewer->head.pool);
    pool_release(&viewer->whole.pool);
    pool_release(&viewer->name_pool);
    *viewer = (struct viewer){0};
}

/* A record that cannot be read must not hide its job, which then shows as a native one. */
static const struct record *read_record(struct record_cache *cache, const slurm_job_info_t *info,
                                        bool whole)
{
    const char *text = record_in_comment(info->admin_comment);
    struct errmsg ignored;
    size_t length;

    if (!text)
        return NULL;
    length = whole ? strlen(text) : record_head_length(text);
    if (!cache->text || strncmp(text, cache->text, length) != 0 || cache->text[length]) {
        pool_release(&cache->pool);
        cache->text = NULL;
        if ((whole ? record_parse : record_parse_head)(&cache->pool, text, &cache->record,
                                                       &ignored) < 0)
            return NULL;
        cache->text = pool_strndup(&cache->pool, text, length);
    }
    return cache->record.native ? NULL : &cache->record;
}

const struct record *job_record(const struct job_view *view)
{
    return view->head ? read_record(&view->viewer->whole, view->job.records[0], true) : NULL;
}

static uint32_t base_state(const slurm_job_info_t *info)
{
    return info->job_state & JOB_STATE_BASE;
}

static const char *queue_of(const struct job_view *view)
{
    return job_notes_queue(&view->notes, view->head, view->info->partition);
}

bool job_in_stopped_queue(const struct job_view *view)
{
    return view->head && view->head->queue_stopped && text_equal(queue_of(view), view->head->queue);
}

static unsigned holds_of(const struct job_view *view, const slurm_job_info_t *info)
{
    bool pending = base_state(info) == JOB_PENDING;
    unsigned holds = 0;

    if (info->priority == 0 && info->state_reason == WAIT_HELD_USER)
        holds = job_in_stopped_queue(view) ? HOLD_QUEUE : HOLD_USER;
    else if (info->priority == 0 && (pending || info->state_reason == WAIT_HELD))
        holds = HOLD_SYSTEM | (view->notes.user_hold ? HOLD_USER : 0);
    if (pending && info->dependency && *info->dependency)
        holds |= HOLD_DEPENDENCY;
    if (pending && info->state_reason == WAIT_ARRAY_TASK_LIMIT)
        holds |= HOLD_SLOT_LIMIT;
    return holds;
}

static char state_of(const struct job_view *view, const slurm_job_info_t *info)
{
    switch (base_state(info)) {
    case JOB_PENDING:
        if (holds_of(view, info) & ~HOLD_QUEUE)
            return 'H';
        /* Slurm puts off a requeued job by itself; that is not the user's -a. */
        return info->eligible_time > view->viewer->now && !info->restart_cnt ? 'W' : 'Q';
    case JOB_RUNNING:
        return 'R';
    case JOB_SUSPENDED:
        return 'S';
    default:
        return info->job_state & (JOB_COMPLETING | JOB_STAGE_OUT) ? 'E' : 'C';
    }
}

/* An array is as far along as its most active element. */
static void settle_array(struct job_view *view)
{
    static const char activity[] = "CHWQESR";

    view->state = 'C';
    for (size_t i = 0; i < view->job.record_count; i++) {
        char state = state_of(view, view->job.records[i]);

        if (strchr(activity, state) > strchr(activity, view->state)) {
            view->state = state;
            view->info = view->job.records[i];
        }
    }
    view->holds = holds_of(view, view->info);
    if (view->state == 'E')
        view->state = 'R';
}

/* A heterogeneous job follows its leader, but waits for any component and ends with the last. */
static void settle_components(struct job_view *view)
{
    view->state = state_of(view, view->info);
    for (size_t i = 0; i < view->job.record_count; i++) {
        char state = state_of(view, view->job.records[i]);

        view->holds |= holds_of(view, view->job.records[i]);
        if (view->state == 'C' && state != 'C')
            view->state = 'E';
        else if (view->state == 'Q' && state == 'H')
            view->state = 'H';
    }
    view->started = base_state(view->info) != JOB_PENDING &&
                    (view->state != 'C' || (view->info->nodes && *view->info->nodes));
}

int job_view_create(struct viewer *viewer, const struct job *job, struct job_view *view,
                    struct errmsg *err)
{
    const slurm_job_info_t *info = job->records[0];

    pool_release(&viewer->scratch);
    *view = (struct job_view){.viewer = viewer, .job = *job, .info = info};
    view->head = read_record(&viewer->head, info, false);
    view->notes = job_notes_read(&viewer->scratch, info->comment);
    if (job->id.form == JOBID_ARRAY)
        settle_array(view);
    else
        settle_components(view);
    if (view->info != info)
        view->notes = job_notes_read(&viewer->scratch, view->info->comment);
    view->server = view->head ? view->head->server : viewer->default_server();
    jobid_format(job->id, view->server, view->id);
    view->queue = queue_of(view);
    view->user = name_of(viewer, &viewer->users, info->user_id, look_up_user);
    view->name = view->info->name ? view->info->name : "";
    if (job->id.form == JOBID_ELEMENT)
        view->name = pool_printf(&viewer->scratch, "%s-%" PRIu32, view->name, job->id.index);
    return view->user && view->name ? 0 : errmsg_nomem(err);
}

const char *job_group(const struct job_view *view)
{
    return name_of(view->viewer, &view->viewer->groups, view->info->group_id, look_up_group);
}

uint64_t job_walltime(const struct job_view *view)
{
    return job_notes_walltime(&view->notes, job_record(view), view->info->time_limit);
}

uint64_t job_elapsed(const struct job_view *view)
{
    const slurm_job_info_t *info = view->info;
    time_t from = info->suspend_time ? info->suspend_time : info->start_time;
    time_t to = view->state == 'R' ? view->viewer->now : info->end_time;

    if (!view->started)
        return 0;
    return (uint64_t)(info->pre_sus_time + (view->state != 'S' && to > from ? to - from : 0));
}

bool job_lost_dependency(const struct job_view *view)
{
    return view->state == 'C' && !view->started && view->info->dependency &&
           strstr(view->info->dependency, "(failed)");
}

bool job_exit_status(const struct job_view *view, int *status)
{
    static const int imposed[JOB_END] = {
        [JOB_CANCELLED] = EXIT_DELETED,     [JOB_PREEMPTED] = EXIT_DELETED,
        [JOB_TIMEOUT] = EXIT_OVER_WALLTIME, [JOB_DEADLINE] = EXIT_OVER_WALLTIME,
        [JOB_NODE_FAIL] = EXIT_NODE_FAILED, [JOB_BOOT_FAIL] = EXIT_NOT_LAUNCHED,
        [JOB_OOM] = EXIT_OVER_MEMORY,
    };
    uint32_t state = base_state(view->info);
    int code = (int)view->info->exit_code;

    if (view->state != 'C' || !(view->started || job_lost_dependency(view)))
        return false;
    if (state < JOB_END && imposed[state])
        *status = imposed[state];
    else if (WIFSIGNALED(code))
        *status = EXIT_SIGNALLED + WTERMSIG(code);
    else if (state == JOB_FAILED && !WEXITSTATUS(code))
        *status = EXIT_NOT_LAUNCHED;
    else
        *status = WEXITSTATUS(code);
    return true;
}
