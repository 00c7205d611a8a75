#include "lib/jobs/job_change.h"

#include "lib/jobs/database.h"
#include "lib/slurm/error.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

job_desc_msg_t job_update_nothing(void)
{
    job_desc_msg_t update;

    slurm_init_job_desc_msg(&update);
    return update;
}

/* These three say how Slurm names a job. They give NULL if memory runs out. */
static const char *name_whole(const struct job *job)
{
    return pool_printf(job->pool, "%" PRIu32, job->id.number);
}

static const char *name_batch(const struct job *job)
{
    bitstr_t *waiting = (bitstr_t *)job_slurm_info(job)->array_bitmap;
    char *indexes, *name;

    if (job->id.form == JOBID_ELEMENT)
        return pool_printf(job->pool, "%" PRIu32 "_%" PRIu32, job->id.number, job->id.index);
    if (job->id.form == JOBID_PLAIN || !waiting)
        return name_whole(job);
    indexes = slurm_bit_fmt_full(waiting);
    name = pool_printf(job->pool, "%" PRIu32 "_%s", job->id.number, indexes);
    slurm_xfree((void **)&indexes);
    return name;
}

static const char *name_component(const struct job *job, size_t component)
{
    if (!job_slurm_info(job)->het_job_id)
        return name_batch(job);
    return pool_printf(job->pool, "%" PRIu32 "+%zu", job->id.number, component);
}

static struct job_request *new_request(const struct job *job, const char *slurm_id,
                                       const job_desc_msg_t *update)
{
    struct job_request *request = pool_array(job->pool, 1, sizeof *request);

    if (!request || !slurm_id)
        return NULL;
    *request = (struct job_request){.kind = REQUEST_UPDATE, .job = job->id, .slurm_id = slurm_id};
    if (!update)
        return request;
    request->update = pool_array(job->pool, 1, sizeof *update);
    if (!request->update)
        return NULL;
    *request->update = *update;
    return request;
}

static int append(struct job_change *change, struct job_request *request, struct errmsg *err)
{
    if (!request)
        return errmsg_nomem(err);
    if (change->last)
        change->last->next = request;
    else
        change->first = request;
    change->last = request;
    return 0;
}

int job_change_add(struct job_change *change, const struct job *job, enum request_kind kind,
                   int signal, struct errmsg *err)
{
    bool whole = kind == REQUEST_KILL && job->id.form == JOBID_ARRAY;
    struct job_request *request = new_request(job, whole ? name_whole(job) : name_batch(job), NULL);

    if (request) {
        request->kind = kind;
        request->signal = signal;
    }
    return append(change, request, err);
}

static int put_notes(const struct job *job, const struct job_notes *notes, job_desc_msg_t *update)
{
    const char *old = job_slurm_info(job)->comment;
    char *comment = job_notes_write(job->pool, old, notes);

    if (!comment)
        return -1;
    if (!text_equal(comment, old ? old : ""))
        update->comment = comment;
    return 0;
}

int job_change_update(struct job_change *change, const struct job *job, job_desc_msg_t update,
                      const struct job_notes *notes, struct errmsg *err)
{
    if (notes && put_notes(job, notes, &update) < 0)
        return errmsg_nomem(err);
    /* 24.11 takes a slot limit only under the whole array's id. */
    if (update.array_inx) {
        job_desc_msg_t limit = job_update_nothing();

        limit.array_inx = update.array_inx;
        update.array_inx = NULL;
        if (append(change, new_request(job, name_whole(job), &limit), err) < 0)
            return -1;
    }
    return append(change, new_request(job, name_batch(job), &update), err);
}

int job_change_component(struct job_change *change, const struct job *job, size_t component,
                         job_desc_msg_t update, struct errmsg *err)
{
    return append(change, new_request(job, name_component(job, component), &update), err);
}

/* Only the controller knows who its operators are. It lets nobody else set a job's site factor, so
 * setting that to what it is asks the question and changes nothing. Asked of a whole
 * heterogeneous job, it would refuse the first component and report on the last. */
int job_change_needs_operator(struct job_change *change, const struct job *job, const char *deed,
                              struct errmsg *err)
{
    job_desc_msg_t probe = job_update_nothing();

    if (change->operator_check)
        return 0;
    probe.site_factor = job_slurm_info(job)->site_factor;
    change->operator_deed = deed;
    change->operator_check = new_request(job, name_component(job, 0), &probe);
    return change->operator_check ? 0 : errmsg_nomem(err);
}

static int call_slurm(const struct job_request *request, job_array_resp_msg_t **outcomes)
{
    char *id = (char *)request->slurm_id;

    switch (request->kind) {
    case REQUEST_KILL:
        return slurm_kill_job2(id, SIGKILL, 0, NULL);
    case REQUEST_SIGNAL:
        return slurm_kill_job2(id, (uint16_t)request->signal, KILL_FULL_JOB, NULL);
    case REQUEST_SUSPEND:
        return slurm_suspend2(id, outcomes);
    case REQUEST_RESUME:
        return slurm_resume2(id, outcomes);
    case REQUEST_REQUEUE:
        return slurm_requeue2(id, 0, outcomes);
    default:
        request->update->job_id_str = id;
        return slurm_update_job2(request->update, outcomes);
    }
}

/* For elements of an array, Slurm reports success and puts the outcomes in a list. Those that have
 * moved on are passed over, unless all have. */
static int worst_outcome(const job_array_resp_msg_t *outcomes, bool sets_slot_limit)
{
    int passed_over = SLURM_SUCCESS;
    bool any_done = false;

    for (uint32_t i = 0; i < outcomes->job_array_count; i++) {
        int code = (int)outcomes->error_code[i];
        struct errmsg failure;

        /* A slot limit is the whole array's, and holds even though finished elements refuse it. */
        if (error_check(code, &failure) == 0 || (sets_slot_limit && code == ESLURM_JOB_FINISHED))
            any_done = true;
        else if (job_error_is_state(&failure))
            passed_over = code;
        else
            return code;
    }
    return any_done ? SLURM_SUCCESS : passed_over;
}

static int send_request(const struct job_request *request, struct errmsg *err)
{
    bool sets_slot_limit = request->kind == REQUEST_UPDATE && request->update->array_inx;
    job_array_resp_msg_t *outcomes = NULL;
    int code = error_code(call_slurm(request, &outcomes));

    if (outcomes && !code)
        code = worst_outcome(outcomes, sets_slot_limit);
    slurm_free_job_array_resp(outcomes);
    if (error_check(code, err) == 0)
        return 0;
    return error_leaves_doubt(code) ? errmsg_prefix(err, "the change may still be made") : -1;
}

static int check_operator(const struct job_change *change, struct errmsg *err)
{
    if (!change->operator_check || getuid() == 0 || getuid() == slurm_conf.slurm_user_id)
        return 0;
    if (send_request(change->operator_check, err) == 0)
        return 0;
    if (err->status == STATUS_FAILED)
        return -1;
    return errmsg_set(err, STATUS_DENIED, "Unauthorized Request: only an operator may %s",
                      change->operator_deed);
}

bool job_error_is_state(const struct errmsg *err)
{
    return err->status == STATUS_BAD_STATE || err->status == STATUS_NOT_HELD ||
           err->status == STATUS_RUNNING;
}

static bool same_job(struct jobid a, struct jobid b)
{
    return a.number == b.number && a.form == b.form && a.index == b.index;
}

/* The first request after those for the same job, element or batch. */
static const struct job_request *next_job(const struct job_request *request)
{
    struct jobid job = request->job;

    while (request && same_job(request->job, job))
        request = request->next;
    return request;
}

/* Of an update's strings, only the comment is made anew for each element. */
static bool same_update(const job_desc_msg_t *a, const job_desc_msg_t *b)
{
    job_desc_msg_t other;

    if (!a || !b)
        return a == b;
    if (!text_equal(a->comment, b->comment))
        return false;
    memcpy(&other, b, sizeof other);
    other.comment = a->comment;
    /* Slurm zeroes the padding. A difference there would only cost a request. */
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    return memcmp(a, &other, sizeof other) == 0;
}

/* Whether two elements of an array have the same requests, each for that element alone. */
static bool asks_the_same(const struct job_request *a, const struct job_request *b)
{
    const struct job_request *a_end = next_job(a), *b_end = next_job(b);

    if (a->job.form != JOBID_ELEMENT || b->job.form != JOBID_ELEMENT ||
        a->job.number != b->job.number)
        return false;
    for (; a != a_end && b != b_end; a = a->next, b = b->next) {
        if (a->kind != b->kind || a->signal != b->signal || !same_update(a->update, b->update))
            return false;
        if (!strchr(a->slurm_id, '_'))
            return false;
    }
    return a == a_end && b == b_end;
}

/* Names the elements from first up to end, as in 12_1-4,7. NULL if memory runs out. */
static const char *name_elements(const struct job_request *first, const struct job_request *end,
                                 struct pool *pool)
{
    struct builder name = {0};
    char separator = '_';

    builder_printf(&name, "%" PRIu32, first->job.number);
    for (const struct job_request *at = first; at != end; separator = ',') {
        uint32_t from = at->job.index, to = from;

        for (at = next_job(at); at != end && at->job.index == to + 1; at = next_job(at))
            to++;
        builder_printf(&name, "%c%" PRIu32, separator, from);
        if (to > from)
            builder_printf(&name, "-%" PRIu32, to);
    }
    return builder_finish(&name, pool);
}

/* To hold an element that slurmdbd has yet to hear of, the controller waits for that under its
 * locks. A long range in one call would stall it. */
static size_t most_at_once(const struct job_request *request)
{
    bool holds = request->update && request->update->priority == 0;

    return holds && database_exists() ? 16 : SIZE_MAX;
}

/* Every five seconds the controller tells slurmdbd of all new records at once, and to hold those
 * then takes no wait. So the elements of a long range get their records first, by an empty update.
 * It leaves out the last one, as Slurm makes no records if an update is for all that have none. */
static void prepare_long_hold(const struct job_request *first)
{
    const struct job_request *last = first;
    job_desc_msg_t nothing = job_update_nothing();
    struct job_request request = {.kind = REQUEST_UPDATE, .update = &nothing};
    struct errmsg ignored;
    struct pool pool = {0};
    size_t count = 0;

    for (const struct job_request *at = first; at; at = next_job(at)) {
        if (at->job.form != JOBID_ELEMENT || at->job.number != first->job.number)
            break;
        last = at;
        count++;
    }
    if (count <= most_at_once(first))
        return;
    request.slurm_id = name_elements(first, last, &pool);
    if (request.slurm_id)
        send_request(&request, &ignored);
    pool_release(&pool);
}

/* Sends the requests for one job, up to the first that fails, and moves *next past all of them. The
 * elements that follow with the same requests go along, as each call takes the controller's locks.
 */
static int send_for_job(const struct job_request **next, struct errmsg *err)
{
    const struct job_request *first = *next, *own_end = next_job(first);
    const char *elements = NULL;
    struct pool pool = {0};
    int result = 0;

    *next = own_end;
    for (size_t left = most_at_once(first) - 1; left && *next && asks_the_same(first, *next);
         left--)
        *next = next_job(*next);
    if (*next != own_end) {
        elements = name_elements(first, *next, &pool);
        result = elements ? 0 : errmsg_nomem(err);
    }
    for (const struct job_request *at = first; result == 0 && at != own_end; at = at->next) {
        struct job_request request = *at;

        if (elements)
            request.slurm_id = elements;
        result = send_request(&request, err);
    }
    pool_release(&pool);
    return result;
}

int job_change_send(struct job_change *change, struct errmsg *err)
{
    struct job_change taken = *change;
    const struct job_request *next = taken.first;
    bool any_done = !next;

    *change = (struct job_change){0};
    if (check_operator(&taken, err) < 0)
        return -1;
    if (next)
        prepare_long_hold(next);
    while (next) {
        if (send_for_job(&next, err) == 0)
            any_done = true;
        else if (!job_error_is_state(err))
            return any_done ? errmsg_prefix(err, "only some of its elements were changed") : -1;
    }
    return any_done ? 0 : -1;
}
