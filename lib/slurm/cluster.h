/* cluster.h: what Slurm's configuration and controller say about the cluster. */
#ifndef NODESPEC_CLUSTER_H
#define NODESPEC_CLUSTER_H

#include "lib/plan/inventory.h"

/* Readies libslurm. A command calls this once, before any other use of Slurm; a plugin never. */
void cluster_connect(void);

/* These two read slurm.conf as it is loaded, and make no call to the controller. */
const char *cluster_name(void);
char *cluster_config_folder(struct pool *pool); /* NULL if memory runs out */

/* Asks the controller, so it must not run under the controller's locks. Release the result with
 * inventory_destroy(). On failure returns NULL and fills err. */
struct inventory *cluster_inventory(struct errmsg *err);

/* The GPUs in a list of generic resources such as "gpu:a100:2(S:0),mps:100", which may be NULL. */
uint32_t cluster_gpu_count(const char *gres);

#endif
