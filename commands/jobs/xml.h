/* xml.h: reports as XML. This is a module, loaded only for -x: libxml2 and what it links would
 * double the time and memory that qstat needs for one job. */
#ifndef NODESPEC_XML_H
#define NODESPEC_XML_H

#include "lib/jobs/report.h"

#define XML_MODULE NODESPEC_LIBEXECDIR "/xml.so"
#define XML_SYMBOL "nodespec_xml"

/* One document, on the standard output. Each returns false on failure. */
struct xml_writer {
    bool (*begin)(bool declaration);
    bool (*write)(const struct report *report, const char *tag, const char *name_tag);
    bool (*end)(void);
};

extern const struct xml_writer nodespec_xml;

#endif
