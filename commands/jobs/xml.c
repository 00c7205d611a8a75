#include "commands/jobs/xml.h"

#include <libxml/xmlwriter.h>
#include <string.h>

static xmlTextWriterPtr writer;

static bool open_tag(const char *tag)
{
    return xmlTextWriterStartElement(writer, (const xmlChar *)tag) >= 0;
}

static bool close_tag(void)
{
    return xmlTextWriterFullEndElement(writer) >= 0;
}

static bool put(const char *tag, const char *text)
{
    return xmlTextWriterWriteElement(writer, (const xmlChar *)tag, (const xmlChar *)text) >= 0;
}

static bool begin(bool declaration)
{
    xmlOutputBufferPtr buffer = xmlOutputBufferCreateFile(stdout, NULL);

    writer = buffer ? xmlNewTextWriter(buffer) : NULL;
    if (!writer)
        return false;
    if (declaration && xmlTextWriterStartDocument(writer, NULL, NULL, NULL) < 0)
        return false;
    return open_tag("Data");
}

static bool same_name(const struct report *report, size_t one, size_t other)
{
    return strcmp(report->fields[one].name, report->fields[other].name) == 0;
}

/* Resource_List.a and Resource_List.b share one element. */
static bool write_field(const struct report *report, size_t i)
{
    const struct field *field = &report->fields[i];
    bool is_first = i == 0 || !same_name(report, i - 1, i);
    bool is_last = i + 1 == report->count || !same_name(report, i, i + 1);

    if (!field->resource)
        return put(field->name, field->value);
    if (is_first && !open_tag(field->name))
        return false;
    if (!put(field->resource, field->value))
        return false;
    return !is_last || close_tag();
}

static bool write_report(const struct report *report, const char *tag, const char *name_tag)
{
    if (!open_tag(tag) || !put(name_tag, report->name))
        return false;
    for (size_t i = 0; i < report->count; i++) {
        if (!write_field(report, i))
            return false;
    }
    return close_tag();
}

static bool end(void)
{
    bool good = close_tag() && xmlTextWriterEndDocument(writer) >= 0;

    xmlFreeTextWriter(writer);
    return good;
}

const struct xml_writer nodespec_xml = {begin, write_report, end};
