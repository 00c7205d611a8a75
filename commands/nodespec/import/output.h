/* output.h: writing the new folder. */
#ifndef NODESPEC_IMPORT_OUTPUT_H
#define NODESPEC_IMPORT_OUTPUT_H

#include "commands/nodespec/import/site.h"

/* Ends the command unless the folder is new or empty: it may hold an admin's edits. */
void output_check(const char *folder);
/* Writes all of site->files there, or none. */
void output_write(const struct site *site, const char *folder);

#endif
