/* controllers.h: which of a cluster's controllers this process is. For a plugin in slurmctld, which
 * Slurm starts in a standby too. */
#ifndef NODESPEC_CONTROLLERS_H
#define NODESPEC_CONTROLLERS_H

#include <stdbool.h>

/* Whether slurm.conf names this host as any controller but the first. Makes no request. */
bool controller_is_backup(void);
/* Whether no controller that comes before this one answers. Must not run under its locks. */
bool controller_backup_is_in_charge(void);

#endif
