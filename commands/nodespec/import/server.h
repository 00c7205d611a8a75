/* server.h: the lines of slurm.conf that hold for the whole site. */
#ifndef NODESPEC_IMPORT_SERVER_H
#define NODESPEC_IMPORT_SERVER_H

#include "commands/nodespec/import/site.h"

void server_plan(struct site *site);
/* Adds slurm.conf, once all that goes into it is planned. */
void server_add_slurm_conf(struct site *site);

#endif
