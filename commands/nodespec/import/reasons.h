/* reasons.h: the fate of each old setting that nothing else has spoken for. */
#ifndef NODESPEC_IMPORT_REASONS_H
#define NODESPEC_IMPORT_REASONS_H

#include "commands/nodespec/import/site.h"

/* Afterwards only the files that were read, whose lines speak for them, have no fate. */
void reasons_give(struct site *site);

#endif
