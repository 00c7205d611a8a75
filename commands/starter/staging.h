/* staging.h: the copies that -W stagein and -W stageout ask for. */
#ifndef NODESPEC_STARTER_STAGING_H
#define NODESPEC_STARTER_STAGING_H

#include "lib/start/brief.h"

/* Both return -1, having said why, if a copy failed. */
int staging_copy_in(const struct brief *brief);
/* As in Torque, this also removes the node's copies of the files that went either way. */
int staging_copy_out(const struct brief *brief);

#endif
