#include "lib/jobs/dialect.h"

#include "lib/jobs/job_hosts.h"
#include "lib/jobs/job_needs.h"
#include "lib/jobs/job_report.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>

/* A list of either ends with an empty row. */
struct renaming {
    const char *torque, *own; /* own is NULL for an attribute that the dialect lacks */
};

struct renumbering {
    int torque, own;
};

const struct dialect dialect_torque = {
    .name = "torque",
    .qstat_options = "",
    .qselect_options = "",
    .pbsnodes_options = "",
    .states = "CEHQRSTW",
    .finished_state = 'C',
    .begun_array_state = 'R',
    .brief = {"Job ID                    Name             User            Time Use S Queue\n"
              "------------------------- ---------------- --------------- -------- - -----",
              26, 16, 15, 15},
};

const struct dialect dialect_pbspro = {
    .name = "pbspro",
    /* Toil looks for PBSPro. RADICAL-SAGA takes PBSPro_1 for a release that has no -x. */
    .version = "PBSPro_2021.1.0",
    .qstat_options = "HJT",
    .qselect_options = "HJTx",
    .pbsnodes_options = "jSv",
    .has_history = true,
    .states = "BEFHMQRSTUWX",
    .finished_state = 'F',
    .begun_array_state = 'B',
    .counts_cpus = true,
    /* PSI/J knows a deleted job by this alone, and takes one with no status for a success. */
    .deleted_status = 265,
    .attributes = (const struct renaming[]){{"exit_status", "Exit_status"},
                                            {"start_time", "stime"},
                                            {"comp_time", "obittime"},
                                            {"start_count", "run_count"},
                                            {"submit_args", "Submit_arguments"},
                                            {"submit_host", "Submit_Host"},
                                            {"job_array_id", "array_index"},
                                            {"job_array_request", "array_indices_submitted"},
                                            {"fault_tolerant", NULL},
                                            {"init_work_dir", NULL},
                                            {"total_runtime", NULL},
                                            {"Walltime", NULL},
                                            {0}},
    /* Over its memory, its CPU time and its walltime. */
    .exit_statuses = (const struct renumbering[]){{-10, -27}, {-12, -28}, {-11, -29}, {0}},
    .brief = {"Job id            Name             User              Time Use S Queue\n"
              "----------------  ---------------- ----------------  -------- - -----",
              17, 16, 17, 16},
    .wide_brief =
        {"Job id                         Name            User            Time Use S Queue\n"
         "------------------------------ --------------- --------------- -------- - "
         "---------------",
         30, 15, 15, 15},
};

const struct dialect *dialect_find(const char *name, struct errmsg *err)
{
    if (strcasecmp(name, dialect_torque.name) == 0)
        return &dialect_torque;
    if (strcasecmp(name, dialect_pbspro.name) == 0)
        return &dialect_pbspro;
    errmsg_format(err, STATUS_USAGE, "'%.80s' is not a dialect; give torque or pbspro", name);
    return NULL;
}

char dialect_state(const struct dialect *dialect, const struct job *job)
{
    if (job->state == 'C')
        return dialect->finished_state;
    if (job->state == 'R' && job->id.form == JOBID_ARRAY)
        return dialect->begun_array_state;
    return job->state;
}

void dialect_read_states(const struct dialect *dialect, char *states)
{
    for (char *state = states; *state; state++) {
        if (*state == dialect->finished_state)
            *state = 'C';
        else if (*state == dialect->begun_array_state)
            *state = 'R';
    }
}

static const char *own_name(const struct dialect *dialect, const char *name)
{
    for (const struct renaming *row = dialect->attributes; row->torque; row++) {
        if (strcmp(row->torque, name) == 0)
            return row->own;
    }
    return name;
}

static void add_exit_status(const struct dialect *dialect, const struct job *job,
                            struct report *report)
{
    int status = dialect->deleted_status;

    if (job->state != 'C')
        return;
    /* Clients take a finished job that has no status for a success. */
    if (job->outcome != OUTCOME_DELETED && !job_exit_status(job, &status))
        status = -1;
    for (const struct renumbering *row = dialect->exit_statuses; row->torque; row++) {
        if (row->torque == status)
            status = row->own;
    }
    report_printf(report, own_name(dialect, "exit_status"), NULL, "%d", status);
}

static int add_hosts(const struct job *job, struct report *report, struct errmsg *err)
{
    struct builder hosts = {0}, vnodes = {0};
    struct job_hosts given;

    if (job_hosts(job, &given, err) < 0)
        return -1;
    for (size_t i = 0; i < given.count; i++) {
        const struct job_host *host = &given.item[i];

        builder_join(&hosts, "+", host->name);
        builder_printf(&hosts, "/0");
        if (host->slots > 1)
            builder_printf(&hosts, "*%" PRIu32, host->slots);
        builder_join(&vnodes, "+", "(");
        builder_printf(&vnodes, "%s:ncpus=%" PRIu32 ")", host->name, host->slots);
    }
    report_built(report, "exec_host", &hosts);
    report_built(report, "exec_vnode", &vnodes);
    return 0;
}

static void add_nested_variables(const struct job *job, struct report *report)
{
    struct job_variables variables = job_variables(job);

    for (size_t i = 0; i < variables.count; i++)
        report_add(report, "Variable_List", variables.item[i].name, variables.item[i].value);
}

static bool is_last_of_its_name(const struct report *report, const struct field *field)
{
    return field + 1 == report->fields + report->count || !text_equal(field[1].name, field->name);
}

/* The job's slots, as the last of its requests and of its usage. */
static int add_cpus(const struct job *job, const struct report *torque, const struct field *field,
                    struct report *report, struct errmsg *err)
{
    struct job_needs needs;

    if (!text_equal(field->name, "Resource_List") && !text_equal(field->name, "resources_used"))
        return 0;
    if (!is_last_of_its_name(torque, field) || report_find(torque, field->name, "ncpus"))
        return 0;
    if (job_needs(job, &needs, err) < 0)
        return -1;
    report_printf(report, field->name, "ncpus", "%" PRIu64, needs.slots ? needs.slots : 1);
    return 0;
}

static int add_field(const struct dialect *dialect, const struct job *job,
                     const struct field *field, bool nested, struct report *report,
                     struct errmsg *err)
{
    struct field renamed = *field;

    renamed.name = own_name(dialect, field->name);
    if (!renamed.name || text_equal(field->name, "exit_status"))
        return 0;
    if (dialect->counts_cpus && text_equal(field->name, "exec_host"))
        return add_hosts(job, report, err);
    if (text_equal(field->name, "job_state"))
        report_printf(report, renamed.name, NULL, "%c", dialect_state(dialect, job));
    else if (nested && text_equal(field->name, "Variable_List"))
        add_nested_variables(job, report);
    else
        report_copy(report, &renamed);
    return 0;
}

int dialect_job_report(const struct dialect *dialect, const struct job *job, bool nested,
                       struct report *report, struct errmsg *err)
{
    struct report torque;

    if (!dialect->attributes)
        return job_report(job, report, err);
    if (job_report(job, &torque, err) < 0)
        return -1;
    report_begin(report, job->pool, torque.name);
    for (const struct field *field = torque.fields; field < torque.fields + torque.count; field++) {
        if (add_field(dialect, job, field, nested, report, err) < 0)
            return -1;
        if (dialect->counts_cpus && add_cpus(job, &torque, field, report, err) < 0)
            return -1;
    }
    add_exit_status(dialect, job, report);
    if (job->id.form == JOBID_ARRAY)
        report_flag(report, "array", true);
    /* PSI/J needs a comment for every job. */
    if (!report_find(report, "comment", NULL))
        report_add(report, "comment", NULL, job->state == 'C' ? "Job finished" : "Job array began");
    return report_end(report, err);
}
