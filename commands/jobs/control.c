#include "commands/jobs/control.h"

#include "lib/jobs/job_control.h"
#include "lib/slurm/error.h"
#include "lib/util/text.h"

#include <string.h>
#include <unistd.h>

static unsigned chosen_holds = HOLD_USER;

static int hold(const struct job_view *view, struct errmsg *err)
{
    return job_hold(view, chosen_holds, err);
}

static int release(const struct job_view *view, struct errmsg *err)
{
    return job_release(view, chosen_holds, err);
}

const struct control control_delete = {job_delete, true, "nonexistent job id", {0}};
const struct control control_hold = {.apply = hold}, control_release = {.apply = release};

void control_read_indexes(struct control *control, const char *text)
{
    struct errmsg err;

    if (array_parse(&command_pool, text, true, &control->indexes, &err) < 0)
        command_die(err.status, "-t: %s", err.text);
}

void control_read_holds(const char *text)
{
    if (!text_only(text, "uos"))
        command_die(STATUS_USAGE, "-h: '%.80s' names no holds; give any of u, o and s", text);
    chosen_holds = (strchr(text, 'u') ? HOLD_USER : 0) | (strpbrk(text, "os") ? HOLD_SYSTEM : 0);
}

static bool next_member(const struct control *control, const struct job *job, struct job_walk *walk,
                        struct job *member)
{
    const struct array *indexes = &control->indexes;

    while (indexes->has ? job_next_element(job, walk, member) : job_next_batch(job, walk, member)) {
        if (!indexes->has || (member->id.index <= indexes->last && indexes->has[member->id.index]))
            return true;
    }
    return false;
}

static bool is_past_it(int status)
{
    return status == STATUS_BAD_STATE || status == STATUS_NOT_HELD || status == STATUS_RUNNING;
}

/* Elements in the wrong state are passed over, unless all are. */
static int apply_to_members(const struct control *control, const struct job *job,
                            struct errmsg *err)
{
    struct job_walk walk = {0};
    struct job member;
    int result = errmsg_set(err, STATUS_UNKNOWN_JOB, "it has no such elements; see qstat -t");

    while (next_member(control, job, &walk, &member)) {
        struct job_view view = status_view(&member);

        if (control->apply(&view, err) == 0)
            result = 0;
        else if (!is_past_it(err->status))
            return -1;
    }
    return result;
}

static int apply_to_job(const struct control *control, const struct job *job, struct errmsg *err)
{
    struct job_view view;

    if (control->indexes.has && job->id.form != JOBID_ARRAY)
        return errmsg_set(err, STATUS_BAD_ARRAY, "-t needs a whole array; name one, like 12[]");
    if (control->indexes.has || !control->whole_arrays)
        return apply_to_members(control, job, err);
    view = status_view(job);
    return control->apply(&view, err);
}

static int apply_to_operand(const struct control *control, struct finder *finder, const char *text,
                            struct errmsg *err)
{
    struct jobid id;
    struct job job;

    if (jobid_parse(text, &id, err) < 0)
        return -1;
    if (!finder_find(finder, id, &job))
        return errmsg_set(err, STATUS_UNKNOWN_JOB, "%s: %.200s",
                          control->unknown ? control->unknown : "Unknown Job Id", text);
    return apply_to_job(control, &job, err) < 0 ? errmsg_prefix(err, "%.200s", text) : 0;
}

int control_jobs(const struct control *control, char *const *ids, size_t count)
{
    struct finder finder = {.expected = count};
    struct errmsg err;
    int status = 0;

    for (size_t i = 0; i < count; i++) {
        if (apply_to_operand(control, &finder, ids[i], &err) < 0)
            status = command_report(&err);
    }
    job_table_release(&finder.table);
    return status;
}

int control_holds_main(int argc, char **argv, struct control control, const char *usage)
{
    command_begin(argc, argv, usage);
    for (int option; (option = getopt(argc, argv, "h:t:")) != -1;) {
        if (option == 'h')
            control_read_holds(optarg);
        else if (option == 't')
            control_read_indexes(&control, optarg);
        else
            status_usage(usage, NULL);
    }
    if (optind == argc)
        status_usage(usage, "no job is named");
    status_connect();
    return command_end(control_jobs(&control, argv + optind, (size_t)(argc - optind)));
}
