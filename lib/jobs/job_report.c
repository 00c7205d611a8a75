#include "lib/jobs/job_report.h"

#include "lib/jobs/job_hosts.h"
#include "lib/jobs/job_needs.h"
#include "lib/jobs/job_paths.h"
#include "lib/jobs/job_reason.h"
#include "lib/options/mail.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const char *recorded(const struct job *job, enum attribute_id id, const char *usual)
{
    const struct record *record = job_record(job);
    const char *text = record ? record->attributes.text[id] : NULL;

    return text ? text : usual;
}

static void add_recorded(const struct job *job, struct report *report, enum attribute_id id,
                         const char *usual)
{
    report_add(report, attribute_name(id), NULL, recorded(job, id, usual));
}

static void add_path(const struct job *job, struct report *report, const char *name,
                     enum job_stream stream)
{
    struct builder path = {0};

    job_path(job, stream, &path);
    report_built(report, name, &path);
}

/* Turns one of Slurm's, such as "afterok:12_*(unfulfilled)" or "singleton", into Torque's form. */
static void add_dependency(const struct job *job, const char *slurms, struct builder *list)
{
    size_t type_length = strcspn(slurms, ":(,?");
    char text[JOBID_TEXT_SIZE], *end;
    struct jobid id = {0};

    builder_join(list, ",", "");
    builder_add(list, slurms, type_length);
    if (slurms[type_length] != ':')
        return;
    id.number = (uint32_t)strtoul(slurms + type_length + 1, &end, 10);
    if (text_after(end, "_*")) {
        id.form = JOBID_ARRAY;
        builder_printf(list, "array");
    } else if (*end == '_') {
        id.form = JOBID_ELEMENT;
        id.index = (uint32_t)strtoul(end + 1, NULL, 10);
    }
    builder_join(list, ":", jobid_format(id, job->server, text));
}

static void add_dependencies(const struct job *job, struct report *report)
{
    const char *rest = job->dependency;
    struct builder list = {0};

    while (rest && *rest) {
        add_dependency(job, rest, &list);
        /* Slurm joins them with ',' for "and", and with '?' for "or". */
        rest += strcspn(rest, ",?");
        rest += strspn(rest, ",?");
    }
    if (recorded(job, ATTR_DEPEND, NULL))
        builder_join(&list, ",", recorded(job, ATTR_DEPEND, NULL));
    report_built(report, "depend", &list);
}

/* Adds the letter to a string that has room for it. */
static void add_letter(char *letters, char letter)
{
    letters[strlen(letters)] = letter;
}

static void add_holds(const struct job *job, struct report *report)
{
    char letters[4] = "";

    if (job->holds & (HOLD_SYSTEM | HOLD_DEPENDENCY))
        add_letter(letters, 's');
    if (job->holds & HOLD_USER)
        add_letter(letters, 'u');
    if (job->holds & HOLD_SLOT_LIMIT)
        add_letter(letters, 'l');
    report_add(report, "Hold_Types", NULL, *letters ? letters : "n");
}

/* Slurm's flag for failure does not always tell of an "a": -m e sets it too, and the starter clears
 * it when a script fails by itself. */
static bool mails_on_abort(const struct job *job)
{
    bool flag_tells = !(job->mail_events & MAIL_ON_END) && !job->started;
    const char *points = job->notes.mail_points;

    if (!points)
        points = recorded(job, ATTR_MAIL_POINTS, NULL);
    if (!points || flag_tells)
        return (job->mail_events & MAIL_ON_FAILURE) != 0;
    return strpbrk(points, "afAF") != NULL;
}

static void add_mail(const struct job *job, struct report *report)
{
    char letters[4] = "";

    if (mails_on_abort(job))
        add_letter(letters, 'a');
    if (job->mail_events & MAIL_ON_BEGIN)
        add_letter(letters, 'b');
    if (job->mail_events & MAIL_ON_END)
        add_letter(letters, 'e');
    report_add(report, attribute_name(ATTR_MAIL_POINTS), NULL, *letters ? letters : "n");
    if (!text_equal(job->mail_user, job->user))
        report_add(report, "Mail_Users", NULL, job->mail_user);
}

static void add_variable(struct job_variables *variables, const char *name, const char *value)
{
    if (value)
        variables->item[variables->count++] = (struct job_variable){name, value};
}

/* Slurm tells nobody a job's environment, so this holds only what follows from its other fields. */
struct job_variables job_variables(const struct job *job)
{
    const char *first_queue = job->head ? job->head->first_queue : NULL;
    struct job_variables variables = {0};

    if (job->id.form == JOBID_ELEMENT)
        add_variable(&variables, "PBS_ARRAYID", pool_printf(job->pool, "%" PRIu32, job->id.index));
    add_variable(&variables, "PBS_O_QUEUE", first_queue ? first_queue : job->queue);
    add_variable(&variables, "PBS_O_LOGNAME", job->user);
    add_variable(&variables, "PBS_O_WORKDIR", job->work_dir);
    add_variable(&variables, "PBS_O_HOST", job->submit_host);
    add_variable(&variables, "PBS_O_SERVER", job->server);
    return variables;
}

static void add_variables(const struct job *job, struct report *report)
{
    struct job_variables variables = job_variables(job);
    struct builder list = {0};

    for (size_t i = 0; i < variables.count; i++) {
        builder_join(&list, ",", variables.item[i].name);
        builder_join(&list, "=", variables.item[i].value);
    }
    report_built(report, "Variable_List", &list);
}

static time_t last_change(const struct job *job)
{
    if (job->state == 'C')
        return job->ended_at;
    return job->started ? job->started_at : job->submitted_at;
}

static void add_submission(const struct job *job, struct report *report, const char *exec_host)
{
    /* A record has -j if it was given. */
    bool joined = !job->head && job_joins_streams(job);

    report_add(report, "Account_Name", NULL, job->account);
    add_recorded(job, report, ATTR_CHECKPOINT, "u");
    report_date(report, "ctime", job->submitted_at);
    add_dependencies(job, report);
    add_path(job, report, "Error_Path", JOB_ERRORS);
    report_add(report, "exec_host", NULL, exec_host);
    if (!job->started && job->eligible_at > job->reader->now)
        report_date(report, "Execution_Time", job->eligible_at);
    add_recorded(job, report, ATTR_GROUP_LIST, NULL);
    add_holds(job, report);
    add_recorded(job, report, ATTR_INTERACTIVE, job->interactive ? "True" : NULL);
    add_recorded(job, report, ATTR_JOIN_PATH, joined ? "oe" : "n");
    add_recorded(job, report, ATTR_KEEP_FILES, "n");
    if (job->from_database)
        add_recorded(job, report, ATTR_MAIL_POINTS, NULL);
    else
        add_mail(job, report);
    report_date(report, "mtime", last_change(job));
    add_path(job, report, "Output_Path", JOB_OUTPUT);
    report_add(report, attribute_name(ATTR_PRIORITY), NULL,
               job->notes.priority ? job->notes.priority : recorded(job, ATTR_PRIORITY, "0"));
    report_date(report, "qtime", job->submitted_at);
    if (!job->from_database)
        report_flag(report, "Rerunable", job->rerunnable);
}

static void add_progress(const struct job *job, struct report *report)
{
    uint64_t limit = job_walltime(job), elapsed = job->elapsed;
    struct builder comment = {0};
    int status;

    job_reason(job, &comment);
    report_built(report, "comment", &comment);
    if (job->started || job->state == 'Q')
        report_date(report, "etime", job->eligible_at);
    report_dated(report, "estimated", "start_time", job->expected_start);
    report_add(report, "submit_args", NULL, job->submit_arguments);
    if (job_exit_status(job, &status))
        report_printf(report, "exit_status", NULL, "%d", status);
    if (job->started)
        report_date(report, "start_time", job->started_at);
    if (job->started && job->state != 'C' && limit)
        report_printf(report, "Walltime", "Remaining", "%" PRIu64, limit - MIN(limit, elapsed));
    if (job->started || job->restarts)
        report_printf(report, "start_count", NULL, "%" PRIu32,
                      job->restarts + (job->started ? 1 : 0));
    if (job->state == 'C')
        report_date(report, "comp_time", job->ended_at);
    if (job->state == 'C' && job->started)
        report_printf(report, "total_runtime", NULL, "%" PRIu64 ".000000", elapsed);
}

static void add_usage(const struct job *job, struct report *report)
{
    char text[UNITS_TEXT_SIZE];

    if (job->usage.known) {
        report_add(report, "resources_used", "cput", duration_format(job->usage.cpu_seconds, text));
        report_printf(report, "resources_used", "mem", "%" PRIu64 "kb", job->usage.memory / 1024);
        report_printf(report, "resources_used", "vmem", "%" PRIu64 "kb",
                      job->usage.virtual_memory / 1024);
    }
    if (job->started)
        report_add(report, "resources_used", "walltime", duration_format(job->elapsed, text));
}

int job_report(const struct job *job, struct report *report, struct errmsg *err)
{
    const char *exec_host = job_exec_host(job, err);
    struct job_needs needs;

    if (!exec_host || job_needs(job, &needs, err) < 0)
        return -1;
    report_begin(report, job->pool, job->full_id);
    report_add(report, "Job_Name", NULL, job->name);
    report_printf(report, "Job_Owner", NULL, "%s@%s", job->user, job->submit_host);
    add_usage(job, report);
    report_printf(report, "job_state", NULL, "%c", job->state);
    report_add(report, "queue", NULL, job->queue);
    report_add(report, "server", NULL, job->server);
    add_submission(job, report, exec_host);
    report_resources(report, "Resource_List", &needs.resources);
    add_variables(job, report);
    report_add(report, "euser", NULL, job->user);
    report_add(report, "egroup", NULL, job_group(job));
    report_add(report, "queue_type", NULL, "E");
    add_progress(job, report);
    if (job->id.form == JOBID_ELEMENT)
        report_printf(report, "job_array_id", NULL, "%" PRIu32, job->id.index);
    else
        add_recorded(job, report, ATTR_ARRAY_REQUEST, NULL);
    add_recorded(job, report, ATTR_UMASK, NULL);
    add_recorded(job, report, ATTR_PROJECT, NULL);
    add_recorded(job, report, ATTR_FAULT_TOLERANT, "False");
    report_add(report, "submit_host", NULL, job->submit_host);
    report_add(report, "init_work_dir", NULL, job->work_dir);
    return report_end(report, err);
}
