#include "lib/jobs/job_report.h"

#include "lib/jobs/job_hosts.h"
#include "lib/jobs/job_needs.h"
#include "lib/jobs/job_reason.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { PATTERN_MAX_WIDTH = 10 };

static const char *recorded(const struct job_view *view, enum attribute_id id, const char *usual)
{
    const struct record *record = job_record(view);
    const char *text = record ? record->attributes.text[id] : NULL;

    return text ? text : usual;
}

static void add_recorded(const struct job_view *view, struct report *report, enum attribute_id id,
                         const char *usual)
{
    report_add(report, attribute_name(id), NULL, recorded(view, id, usual));
}

/* The controller knows a client on its own host as localhost. */
static const char *submit_host(const struct job_view *view)
{
    if (text_equal(view->info->alloc_node, "localhost") && slurm_conf.control_cnt)
        return slurm_conf.control_machine[0];
    return view->info->alloc_node ? view->info->alloc_node : view->server;
}

/* Returns false for a letter whose value is not known yet, or not at all. */
static bool fill_in(const struct job_view *view, char letter, int width, struct builder *path)
{
    bool whole_array = view->job.id.form == JOBID_ARRAY;

    if (letter == '%')
        builder_add(path, "%", 1);
    else if (letter == 'A' || (letter == 'j' && view->job.id.form == JOBID_PLAIN))
        builder_printf(path, "%0*" PRIu32, width, view->job.id.number);
    else if (letter == 'j' && !whole_array && view->info->array_task_id != NO_VAL)
        builder_printf(path, "%0*" PRIu32, width, view->info->job_id);
    else if (letter == 'a' && view->job.id.form == JOBID_ELEMENT)
        builder_printf(path, "%0*" PRIu32, width, view->job.id.index);
    else if (letter == 'u')
        builder_printf(path, "%s", view->user);
    else if (letter == 'x' && view->info->name)
        builder_printf(path, "%s", view->info->name);
    else
        return false;
    return true;
}

/* Follows sbatch's rules for a file name pattern: one backslash turns all of its % off. */
static void expand_pattern(const struct job_view *view, const char *pattern, struct builder *path)
{
    bool literal = strchr(pattern, '\\');

    for (const char *c = pattern; *c; c++) {
        size_t digits = *c == '%' ? strspn(c + 1, TEXT_DIGITS) : 0;
        int width = digits ? (int)MIN(strtoul(c + 1, NULL, 10), PATTERN_MAX_WIDTH) : 0;

        if (view->job.id.form == JOBID_ARRAY && strcmp(c, "-%a") == 0)
            break;
        if (*c == '\\' && !*++c)
            break;
        if (!literal && *c == '%' && fill_in(view, c[1 + digits], width, path))
            c += 1 + digits;
        else
            builder_add(path, c, 1);
    }
}

static const char *output_pattern(const struct job_view *view)
{
    if (view->info->std_out && *view->info->std_out)
        return view->info->std_out;
    return view->info->array_job_id ? "slurm-%A_%a.out" : "slurm-%j.out";
}

static const char *error_pattern(const struct job_view *view)
{
    return view->info->std_err && *view->info->std_err ? view->info->std_err : output_pattern(view);
}

static void add_path(const struct job_view *view, struct report *report, const char *name,
                     const char *pattern)
{
    struct builder path = {0};

    if (!view->info->batch_flag)
        return;
    builder_printf(&path, "%s:", submit_host(view));
    if (*pattern != '/' && view->info->work_dir)
        builder_printf(&path, "%s/", view->info->work_dir);
    expand_pattern(view, pattern, &path);
    report_built(report, name, &path);
}

/* Turns Slurm's "afterok:12_*(unfulfilled),after:13_4(failed)" into Torque's form. */
static void add_dependencies(const struct job_view *view, struct report *report)
{
    struct builder list = {0};
    char id_text[JOBID_TEXT_SIZE];

    for (const char *c = view->info->dependency; c && *c; c += *c != '\0') {
        int kind = (int)strcspn(c, ":(,?");
        struct jobid id = {0};
        char *end;

        builder_printf(&list, "%s%.*s", list.length ? "," : "", kind, c);
        if (c[kind] == ':') {
            id.number = (uint32_t)strtoul(c + kind + 1, &end, 10);
            if (*end == '_') {
                id.form = end[1] == '*' ? JOBID_ARRAY : JOBID_ELEMENT;
                id.index = (uint32_t)strtoul(end + 1, NULL, 10);
            }
            builder_printf(&list, "%s:%s", id.form == JOBID_ARRAY ? "array" : "",
                           jobid_format(id, view->server, id_text));
        }
        c += strcspn(c, ",?");
    }
    report_built(report, "depend", &list);
}

static void add_holds(const struct job_view *view, struct report *report)
{
    unsigned holds = view->holds & ~HOLD_QUEUE;

    report_printf(report, "Hold_Types", NULL, "%s%s%s%s",
                  holds & (HOLD_SYSTEM | HOLD_DEPENDENCY) ? "s" : "", holds & HOLD_USER ? "u" : "",
                  holds & HOLD_SLOT_LIMIT ? "l" : "", holds ? "" : "n");
}

static void add_mail(const struct job_view *view, struct report *report)
{
    uint16_t type = view->info->mail_type;

    report_printf(report, attribute_name(ATTR_MAIL_POINTS), NULL, "%s%s%s%s",
                  type & MAIL_JOB_FAIL ? "a" : "", type & MAIL_JOB_BEGIN ? "b" : "",
                  type & MAIL_JOB_END ? "e" : "",
                  type & (MAIL_JOB_FAIL | MAIL_JOB_BEGIN | MAIL_JOB_END) ? "" : "n");
    if (!text_equal(view->info->mail_user, view->user))
        report_add(report, "Mail_Users", NULL, view->info->mail_user);
}

/* Slurm tells nobody a job's environment, so this holds only what follows from its other fields. */
static void add_variables(const struct job_view *view, struct report *report)
{
    const char *first_queue = view->head ? view->head->first_queue : NULL;
    struct builder list = {0};

    if (view->job.id.form == JOBID_ELEMENT)
        builder_printf(&list, "PBS_ARRAYID=%" PRIu32 ",", view->job.id.index);
    builder_printf(&list, "PBS_O_QUEUE=%s,PBS_O_LOGNAME=%s,",
                   first_queue ? first_queue : view->queue, view->user);
    if (view->info->work_dir)
        builder_printf(&list, "PBS_O_WORKDIR=%s,", view->info->work_dir);
    builder_printf(&list, "PBS_O_HOST=%s,PBS_O_SERVER=%s", submit_host(view), view->server);
    report_built(report, "Variable_List", &list);
}

static time_t last_change(const struct job_view *view)
{
    if (view->state == 'C')
        return view->info->end_time;
    return view->started ? view->info->start_time : view->info->submit_time;
}

static void add_submission(const struct job_view *view, struct report *report,
                           const char *exec_host)
{
    const slurm_job_info_t *info = view->info;
    bool joined = text_equal(output_pattern(view), error_pattern(view)) && !view->head;

    report_add(report, "Account_Name", NULL,
               view->notes.account ? view->notes.account : info->account);
    add_recorded(view, report, ATTR_CHECKPOINT, "u");
    report_date(report, "ctime", info->submit_time);
    add_dependencies(view, report);
    add_path(view, report, "Error_Path", error_pattern(view));
    report_add(report, "exec_host", NULL, exec_host);
    if (!view->started && info->eligible_time > view->viewer->now)
        report_date(report, "Execution_Time", info->eligible_time);
    add_recorded(view, report, ATTR_GROUP_LIST, NULL);
    add_holds(view, report);
    add_recorded(view, report, ATTR_INTERACTIVE, info->batch_flag ? NULL : "True");
    add_recorded(view, report, ATTR_JOIN_PATH, joined ? "oe" : "n");
    add_recorded(view, report, ATTR_KEEP_FILES, "n");
    add_mail(view, report);
    report_date(report, "mtime", last_change(view));
    add_path(view, report, "Output_Path", output_pattern(view));
    report_add(report, attribute_name(ATTR_PRIORITY), NULL,
               view->notes.priority ? view->notes.priority : recorded(view, ATTR_PRIORITY, "0"));
    report_date(report, "qtime", info->submit_time);
    report_flag(report, "Rerunable", info->requeue);
}

static void add_progress(const struct job_view *view, struct report *report)
{
    const slurm_job_info_t *info = view->info;
    uint64_t limit = job_walltime(view), elapsed = job_elapsed(view);
    struct builder comment = {0};
    int status;

    job_reason(view, &comment);
    report_built(report, "comment", &comment);
    if (view->started || view->state == 'Q')
        report_date(report, "etime", info->eligible_time);
    if (job_exit_status(view, &status))
        report_printf(report, "exit_status", NULL, "%d", status);
    if (view->started)
        report_date(report, "start_time", info->start_time);
    if (view->started && view->state != 'C' && limit)
        report_printf(report, "Walltime", "Remaining", "%" PRIu64, limit - MIN(limit, elapsed));
    if (view->started || info->restart_cnt)
        report_printf(report, "start_count", NULL, "%d", info->restart_cnt + view->started);
    if (view->state == 'C')
        report_date(report, "comp_time", info->end_time);
    if (view->state == 'C' && view->started)
        report_printf(report, "total_runtime", NULL, "%" PRIu64 ".000000", elapsed);
}

int job_report(const struct job_view *view, struct report *report, struct errmsg *err)
{
    const char *exec_host = job_exec_host(view, err);
    char elapsed[UNITS_TEXT_SIZE];
    struct job_needs needs;

    if (!exec_host || job_needs(view, &needs, err) < 0)
        return -1;
    report_begin(report, &view->viewer->scratch, view->id);
    report_add(report, "Job_Name", NULL, view->name);
    report_printf(report, "Job_Owner", NULL, "%s@%s", view->user, submit_host(view));
    if (view->started)
        report_add(report, "resources_used", "walltime",
                   duration_format(job_elapsed(view), elapsed));
    report_printf(report, "job_state", NULL, "%c", view->state);
    report_add(report, "queue", NULL, view->queue);
    report_add(report, "server", NULL, view->server);
    add_submission(view, report, exec_host);
    report_resources(report, "Resource_List", &needs.resources);
    add_variables(view, report);
    report_add(report, "euser", NULL, view->user);
    report_add(report, "egroup", NULL, job_group(view));
    report_add(report, "queue_type", NULL, "E");
    add_progress(view, report);
    if (view->job.id.form == JOBID_ELEMENT)
        report_printf(report, "job_array_id", NULL, "%" PRIu32, view->job.id.index);
    else
        add_recorded(view, report, ATTR_ARRAY_REQUEST, NULL);
    add_recorded(view, report, ATTR_UMASK, NULL);
    add_recorded(view, report, ATTR_PROJECT, NULL);
    add_recorded(view, report, ATTR_FAULT_TOLERANT, "False");
    report_add(report, "submit_host", NULL, submit_host(view));
    report_add(report, "init_work_dir", NULL, view->info->work_dir);
    return report_end(report, err);
}
