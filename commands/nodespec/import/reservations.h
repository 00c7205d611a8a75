/* reservations.h: Maui's standing reservations. */
#ifndef NODESPEC_IMPORT_RESERVATIONS_H
#define NODESPEC_IMPORT_RESERVATIONS_H

#include "commands/nodespec/import/site.h"

/* Adds reservations.sh. Nodes that are some queues' for good leave the other partitions instead. */
void reservations_plan(struct site *site);

#endif
