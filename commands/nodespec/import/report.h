/* report.h: report.txt: the steps of the move, and then what became of each old setting. */
#ifndef NODESPEC_IMPORT_REPORT_H
#define NODESPEC_IMPORT_REPORT_H

#include "commands/nodespec/import/site.h"

/* It comes last, when every setting has its fate. */
void report_write(struct site *site);
/* As in "200 settings: 150 carried, 20 approximated, 30 left". */
const char *report_summary(const struct site *site);

#endif
