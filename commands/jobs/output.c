#include "commands/jobs/output.h"

#include "commands/jobs/json.h"
#include "commands/jobs/status.h"
#include "commands/jobs/wrap.h"
#include "commands/jobs/xml.h"
#include "lib/util/text.h"

#include <dlfcn.h>
#include <string.h>

static const struct subject {
    const char *heading, *indent, *tag, *name_tag, *json_key;
    bool declared; /* its XML has a declaration */
} subjects[] = {
    [OUTPUT_JOBS] = {"Job Id: ", "    ", "Job", "Job_Id", "Jobs", true},
    [OUTPUT_QUEUES] = {"Queue: ", "    ", "Queue", "name", "Queue", true},
    [OUTPUT_SERVER] = {"Server: ", "    ", "Server", "name", "Server", true},
    [OUTPUT_NODES] = {"", "     ", "Node", "name", "nodes", false},
};

/* A command has one standard output, and writes one document there. */
static struct {
    enum output_format format;
    const struct subject *subject;
    const struct dialect *dialect;
    const struct xml_writer *xml;
    bool begun;
} output = {.dialect = &dialect_torque};

void output_begin(enum output_format format, enum output_subject subject)
{
    output.format = format;
    output.subject = &subjects[subject];
}

void output_use_dialect(const struct dialect *dialect)
{
    output.dialect = dialect;
}

void output_check_json(const char *text)
{
    if (strcasecmp(text, "json") != 0)
        command_die(STATUS_USAGE, "-F: '%.80s' is not a format that can be written; give json",
                    text);
}

static void check_xml(bool good)
{
    if (!good)
        command_die(STATUS_FAILED, "cannot write the XML");
}

static void begin_xml(void)
{
    void *module = dlopen(XML_MODULE, RTLD_LAZY);

    output.xml = module ? dlsym(module, XML_SYMBOL) : NULL;
    if (!output.xml)
        command_die(STATUS_FAILED, "-x: %s; reinstall %s", dlerror(), PACKAGE);
    check_xml(output.xml->begin(output.subject->declared));
}

/* This waits for the first report, so that a command which fails at once prints nothing. */
static void begin_document(void)
{
    if (output.begun)
        return;
    output.begun = true;
    if (output.format == OUTPUT_XML)
        begin_xml();
    else if (output.format == OUTPUT_JSON)
        json_reports_begin(output.subject->json_key, dialect_pbspro.version, status_server());
}

static void write_field(const struct field *field)
{
    int column = printf("%s%s%s%s = ", output.subject->indent, field->name,
                        field->resource ? "." : "", field->resource ? field->resource : "");
    char date[REPORT_DATE_SIZE];
    const char *value = report_field_text(field, date);

    if (output.dialect->version && text_equal(field->name, "pbs_version"))
        value = output.dialect->version;
    if (output.format == OUTPUT_WRAPPED && column > 0)
        wrap_value(stdout, (size_t)column, value);
    else
        fputs(value, stdout);
    putchar('\n');
}

static void write_text(const struct report *report)
{
    printf("%s%s\n", output.subject->heading, report->name);
    for (size_t i = 0; i < report->count; i++)
        write_field(&report->fields[i]);
    putchar('\n');
}

static void write_for_library(const struct report *report)
{
    printf("%s\n", report->name);
    for (size_t i = 0; i < report->count; i++) {
        const struct field *field = &report->fields[i];

        printf("\t%s\t%s\t%s\n", field->name, field->resource ? field->resource : "", field->value);
    }
}

void output_report(const struct report *report)
{
    bool is_first = !output.begun;

    begin_document();
    if (output.format == OUTPUT_XML)
        check_xml(output.xml->write(report, output.subject->tag, output.subject->name_tag));
    else if (output.format == OUTPUT_JSON)
        json_reports_add(report, is_first);
    else if (output.format == OUTPUT_LIBRARY)
        write_for_library(report);
    else
        write_text(report);
}

void output_job(const struct job *job)
{
    struct report report;
    struct errmsg err;

    if (dialect_job_report(output.dialect, job, output.format == OUTPUT_JSON, &report, &err) < 0)
        command_fail(&err);
    output_report(&report);
}

int output_end(int status)
{
    /* Clients parse the JSON even when all the jobs that they named are unknown. */
    if (status == 0 || (output.format == OUTPUT_JSON && status != STATUS_FAILED))
        begin_document();
    if (output.xml)
        check_xml(output.xml->end());
    else if (output.begun && output.format == OUTPUT_JSON)
        json_reports_end();
    return status;
}
