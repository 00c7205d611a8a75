/* site.h: the policy in force, and who users are, kept current outside the controller's locks. */
#ifndef NODESPEC_SITE_H
#define NODESPEC_SITE_H

#include "lib/policy/policy.h"
#include "plugins/job_submit/background/users.h"

/* Loads the policy from a folder and from then on follows its changes. Later calls do nothing.
 * The function is called once a policy is replaced and out of use. */
void site_start(const char *folder, void (*policy_changed)(void));

/* The last good policy, to be given back with site_release(). If there has never been one, returns
 * NULL and fills err. */
struct policy *site_acquire(struct errmsg *err);
void site_release(struct policy *policy); /* accepts NULL */

#endif
