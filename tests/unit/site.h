/* site.h: a small site for the tests of the policy. Its partitions are batch, the default, and
 * debug, which ends jobs after ten minutes. */
#ifndef NODESPEC_UNIT_SITE_H
#define NODESPEC_UNIT_SITE_H

#include "lib/policy/policy.h"
#include "lib/qmgr/qmgr.h"
#include "tests/unit/unit.h"

/* Runs qmgr's commands on an editor. */
int edit(struct qmgr_editor *editor, const char *commands);
/* Either text may be NULL. Returns NULL and fills err on failure. */
struct policy *make_policy(const char *commands, const char *lua);

/* Applies the policy to a job such as "queue=short walltime=60", in which user, name, array,
 * account, work_dir, mail, mail_points and interactive are known too, and any further lines are its
 * script; the user is alice, in the groups alice and staff, unless it says otherwise. Returns the
 * outcome, such as "short@batch walltime=00:01:00" or "190 the message", in the pool. */
const char *outcome(struct policy *policy, struct pool *memory, const char *job);

#endif
