#include "commands/jobs/control.h"

#include "lib/jobs/job_control.h"
#include "lib/jobs/job_holds.h"

#include <unistd.h>

void control_read_indexes(struct job_action *action, const char *text)
{
    struct errmsg err;

    if (array_parse(&command_pool, text, true, &action->indexes, &err) < 0)
        command_die(err.status, "-t: %s", err.text);
}

unsigned control_read_holds(const char *text)
{
    struct errmsg err;
    unsigned holds;

    if (job_holds_parse(text, &holds, &err) < 0)
        command_fail(&err);
    return holds;
}

/* Torque's qdel has its own words for this, and clients match them. */
static const char *words_for_unknown(const struct job_action *action)
{
    if (action->plan == job_action_delete().plan && status_dialect() == &dialect_torque)
        return "nonexistent job id";
    return "Unknown Job Id";
}

/* PBS Pro's clients match its words for a job that has finished. */
static int refuse(const char *text, const struct slurm_job *found, struct errmsg *err)
{
    if (err->status == STATUS_BAD_STATE && status_dialect()->has_history &&
        status_job(found).state == 'C')
        errmsg_format(err, STATUS_FINISHED, "Job has finished");
    return errmsg_prefix(err, "%.200s", text);
}

/* An operand whose change has been sent. */
struct begun {
    const char *text;
    struct jobid id;
    struct job_ticket ticket;
};

static int begin(const struct job_action *action, struct finder *finder, struct begun *job,
                 struct errmsg *err)
{
    struct slurm_job found;

    if (jobid_parse(job->text, &job->id, err) < 0)
        return -1;
    if (!finder_find(finder, job->id, &found))
        return errmsg_set(err, STATUS_UNKNOWN_JOB, "%s: %.200s", words_for_unknown(action),
                          job->text);
    if (job_action_begin(action, &status_reader, &found, &job->ticket, err) < 0)
        return refuse(job->text, &found, err);
    return 0;
}

int control_jobs(const struct job_action *action, char *const *ids, size_t count)
{
    struct begun *jobs = command_need(pool_array(&command_pool, count + 1, sizeof *jobs));
    struct finder finder = {.expected = count};
    size_t begun = 0;
    struct errmsg err;
    int status = 0;

    for (size_t i = 0; i < count; i++) {
        jobs[begun].text = ids[i];
        if (begin(action, &finder, &jobs[begun], &err) == 0)
            begun++;
        else
            status = command_report(&err);
    }
    job_table_release(&finder.table);
    for (size_t i = 0; i < begun; i++) {
        if (job_action_finish(action, &status_reader, jobs[i].id, jobs[i].ticket, &err) == 0)
            continue;
        errmsg_format_before(&err, "%.200s", jobs[i].text);
        status = command_report(&err);
    }
    return status;
}

int control_holds_main(int argc, char **argv,
                       struct job_action (*action_for)(const unsigned *holds), const char *usage)
{
    unsigned holds = HOLD_USER;
    struct job_action action = action_for(&holds);
    int option;

    command_begin(argc, argv, usage);
    while ((option = getopt(argc, argv, "h:t:")) != -1) {
        if (option == 'h')
            holds = control_read_holds(optarg);
        else if (option == 't')
            control_read_indexes(&action, optarg);
        else
            status_usage(usage, NULL);
    }
    if (optind == argc)
        status_usage(usage, "no job is named");
    status_connect();
    return command_end(control_jobs(&action, argv + optind, (size_t)(argc - optind)));
}
