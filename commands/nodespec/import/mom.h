/* mom.h: what pbs_mom and qsub were told: plugstack.conf, the health check and torque.cfg. */
#ifndef NODESPEC_IMPORT_MOM_H
#define NODESPEC_IMPORT_MOM_H

#include "commands/nodespec/import/site.h"

void mom_plan(struct site *site);
void mom_add_torque_cfg(struct site *site);

#endif
