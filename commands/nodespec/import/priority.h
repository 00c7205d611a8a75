/* priority.h: Maui's priorities and fair share, as the weights of Slurm's multifactor plugin. */
#ifndef NODESPEC_IMPORT_PRIORITY_H
#define NODESPEC_IMPORT_PRIORITY_H

#include "commands/nodespec/import/site.h"

/* Adds the lines to slurm.conf, and gives each partition, QOS and user its factor. */
void priority_plan(struct site *site);

#endif
