/* import.h: the parts of nodespec import. */
#ifndef NODESPEC_IMPORT_H
#define NODESPEC_IMPORT_H

#include "lib/oldsite/nodesfile.h"
#include "lib/policy/policy.h"

/* Slurm cannot name a partition "default", so that of such a queue has this after its name. */
#define RENAMED "_queue"

struct old_site {
    struct store store;
    const struct policy *policy; /* made of the store */
    struct old_nodes nodes;
};

/* These print on the standard output. */
void import_print_lua(const struct old_site *site);
void import_print_slurm_conf(const struct old_site *site);

#endif
