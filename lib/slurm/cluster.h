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
/* The same without accounts and their limits, which only a plan needs. */
struct inventory *cluster_inventory_of_nodes(struct errmsg *err);

/* The number after NAME= in a list of parameters such as SchedulerParameters, which may be NULL. */
long cluster_parameter(const char *parameters, const char *name, long otherwise);
/* The settings of backfill that count components as jobs, and then NULL. */
extern const char *const cluster_backfill_counts[];

/* How often a JobSubmitPlugins, which may be NULL, lists our plugin. */
size_t cluster_plugin_listings(const char *plugins);

/* The GPUs in a list of generic resources such as "gpu:a100:2(S:0),mps:100", which may be NULL. */
uint32_t cluster_gpu_count(const char *gres);
/* The same for a job's list, such as "gres:gpu:a100:2,gres:tmp:10". */
uint32_t cluster_gpus_asked(const char *list);

/* Points *flags at one flag for each node, set if the host list names it. An empty or NULL list
 * gives NULL. A name that the inventory lacks is left out. */
int cluster_flag_hosts(struct pool *pool, const struct inventory *inventory, const char *list,
                       const bool **flags, struct errmsg *err);

#endif
