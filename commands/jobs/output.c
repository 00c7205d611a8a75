#include "commands/jobs/output.h"

#include "commands/common/command.h"
#include "commands/jobs/wrap.h"
#include "commands/jobs/xml.h"
#include "lib/jobs/job_report.h"

#include <dlfcn.h>
#include <stdlib.h>

static const struct subject {
    const char *heading, *indent, *tag, *name_tag;
    bool declared; /* its XML has a declaration */
} subjects[] = {
    [OUTPUT_JOBS] = {"Job Id: ", "    ", "Job", "Job_Id", true},
    [OUTPUT_QUEUES] = {"Queue: ", "    ", "Queue", "name", true},
    [OUTPUT_SERVER] = {"Server: ", "    ", "Server", "name", true},
    [OUTPUT_NODES] = {"", "     ", "Node", "name", false},
};

static enum output_format chosen_format;
static const struct subject *chosen;
static const struct xml_writer *xml; /* NULL until the document has begun */

void output_begin(enum output_format format, enum output_subject subject)
{
    chosen_format = format;
    chosen = &subjects[subject];
}

static void check_xml(bool good)
{
    if (!good)
        command_die(STATUS_FAILED, "cannot write the XML");
}

static void begin_xml(void)
{
    void *module = dlopen(XML_MODULE, RTLD_LAZY);

    xml = module ? dlsym(module, XML_SYMBOL) : NULL;
    if (!xml)
        command_die(STATUS_FAILED, "-x: %s; reinstall %s", dlerror(), PACKAGE);
    check_xml(xml->begin(chosen->declared));
}

static void write_field(const struct field *field)
{
    const char *value = field->value;
    int column = printf("%s%s%s%s = ", chosen->indent, field->name, field->resource ? "." : "",
                        field->resource ? field->resource : "");
    time_t when = field->is_date ? (time_t)strtoll(value, NULL, 10) : 0;
    char date[64];
    struct tm tm;

    if (when && localtime_r(&when, &tm) && strftime(date, sizeof date, "%a %b %e %T %Y", &tm))
        value = date;
    if (chosen_format == OUTPUT_WRAPPED && column > 0)
        wrap_value(stdout, (size_t)column, value);
    else
        fputs(value, stdout);
    putchar('\n');
}

void output_report(const struct report *report)
{
    const struct field *end = report->fields + report->count;

    if (chosen_format == OUTPUT_XML) {
        if (!xml)
            begin_xml();
        check_xml(xml->write(report, chosen->tag, chosen->name_tag));
    } else if (chosen_format == OUTPUT_LIBRARY) {
        printf("%s\n", report->name);
        for (const struct field *field = report->fields; field < end; field++)
            printf("\t%s\t%s\t%s\n", field->name, field->resource ? field->resource : "",
                   field->value);
    } else {
        printf("%s%s\n", chosen->heading, report->name);
        for (const struct field *field = report->fields; field < end; field++)
            write_field(field);
        putchar('\n');
    }
}

void output_job(const struct job *job)
{
    struct report report;
    struct errmsg err;

    if (job_report(job, &report, &err) < 0)
        command_fail(&err);
    output_report(&report);
}

int output_end(int status)
{
    if (chosen_format == OUTPUT_XML && !xml && status == 0)
        begin_xml();
    if (xml)
        check_xml(xml->end());
    return status;
}
