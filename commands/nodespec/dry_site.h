/* dry_site.h: the policy and the cluster as the controller has them, for deciding without it. */
#ifndef NODESPEC_DRY_SITE_H
#define NODESPEC_DRY_SITE_H

#include "lib/policy/policy.h"

struct dry_site {
    struct policy *policy;
    struct inventory *inventory;
};

/* draft, unless NULL, stands in for the site's Lua file. A fault ends the command. */
struct dry_site dry_site_load(const char *draft);
void dry_site_release(struct dry_site *site);

#endif
