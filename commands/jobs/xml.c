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
    return writer && (!declaration || xmlTextWriterStartDocument(writer, NULL, NULL, NULL) >= 0) &&
           open_tag("Data");
}

/* Resource_List.a and Resource_List.b share one element. */
static bool write_report(const struct report *report, const char *tag, const char *name_tag)
{
    const struct field *first = report->fields, *end = first + report->count;
    bool good = open_tag(tag) && put(name_tag, report->name);

    for (const struct field *field = first; good && field < end; field++) {
        bool opens =
            field->resource && (field == first || strcmp(field[-1].name, field->name) != 0);
        bool closes =
            field->resource && (field + 1 == end || strcmp(field[1].name, field->name) != 0);

        good = (!opens || open_tag(field->name)) &&
               put(field->resource ? field->resource : field->name, field->value) &&
               (!closes || close_tag());
    }
    return good && close_tag();
}

static bool end(void)
{
    bool good = close_tag() && xmlTextWriterEndDocument(writer) >= 0;

    xmlFreeTextWriter(writer);
    return good;
}

const struct xml_writer nodespec_xml = {begin, write_report, end};
