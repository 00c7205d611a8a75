/* site_qsub.h: what the site has set for qsub: torque.cfg, and the submit filter that it names. A
 * fault ends the command. */
#ifndef NODESPEC_SITE_QSUB_H
#define NODESPEC_SITE_QSUB_H

#include "lib/options/torque_cfg.h"

/* Where qsub looks for the file. It links no libslurm, so it cannot ask where slurm.conf is. */
const char *site_qsub_path(void);
/* Read at the first call. */
const struct torque_cfg *site_qsub_settings(void);

/* The path of the submit filter, or NULL if the site has none. */
const char *site_qsub_filter(void);
/* What the filter prints when it is given the script, and the arguments after argv[0]. */
char *site_qsub_run_filter(const char *script, char **argv, size_t *length);

#endif
