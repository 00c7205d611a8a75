/* hosts.h: the nodes of the new site, and their lines in slurm.conf and gres.conf. */
#ifndef NODESPEC_IMPORT_HOSTS_H
#define NODESPEC_IMPORT_HOSTS_H

#include "commands/nodespec/import/site.h"

struct host {
    const char *name;
    uint32_t slots, gpus, weight;
    uint64_t megabytes; /* 0 if it is not known */
    struct words features;
    const char *offline; /* the reason, or NULL */
};

/* Fills site->hosts from the nodes file, the dump, pbsnodes and Maui's NODECFG. */
void hosts_build(struct site *site);
void hosts_write(const struct site *site, struct builder *conf);
void hosts_add_gres_conf(struct site *site);
bool hosts_have_gpus(const struct site *site);
bool hosts_lack_memory(const struct site *site);

/* A set of hosts has a flag for each of site->hosts. */
bool *host_set_new(const struct site *site, bool all);
size_t host_set_count(const struct site *site, const bool *set);
const char *host_set_text(const struct site *site, const bool *set);           /* as c[1-4] */
bool host_set_add_named(const struct site *site, bool *set, const char *name); /* false if none */
/* Adds the hosts that a setting lists, by name or by Maui's patterns. Says so of an item that names
 * none, and returns whether any did. */
bool host_set_add_listed(const struct site *site, bool *set, struct old_setting *setting);
/* Takes out the hosts that lack one of the features. */
void host_set_require(const struct site *site, bool *set, const struct words *features);

#endif
