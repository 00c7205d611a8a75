#include "commands/nodespec/dry_site.h"

#include "commands/common/command.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/compat.h"

struct dry_site dry_site_load(const char *draft)
{
    struct dry_site site;
    const char *folder;
    struct errmsg err;

    cluster_connect();
    folder = command_need(cluster_config_folder(&command_pool));
    /* The controller would not load such files, so the answers would not be its own. */
    if (!draft && policy_check_writers(folder, slurm_conf.slurm_user_id, &err) < 0)
        command_fail(&err);
    site.policy = policy_load(folder, draft, &err);
    if (!site.policy)
        command_fail(&err);
    site.inventory = cluster_inventory(&err);
    if (!site.inventory)
        command_fail(&err);
    return site;
}

void dry_site_release(struct dry_site *site)
{
    inventory_destroy(site->inventory);
    policy_destroy(site->policy);
}
