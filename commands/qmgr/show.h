/* show.h: the output of list and print: what qmgr keeps, with what nodespec.lua lays over it. */
#ifndef NODESPEC_QMGR_SHOW_H
#define NODESPEC_QMGR_SHOW_H

#include "lib/policy/policy.h"
#include "lib/qmgr/qmgr.h"
#include "lib/util/builder.h"
#include "lib/util/words.h"

/* policy is made from store. inventory() is called only if need be, and may give NULL. */
struct view {
    const struct store *store;
    const struct policy *policy;
    const struct inventory *(*inventory)(void);
};

int show_command(const struct view *view, const struct qmgr_command *command, struct builder *out,
                 struct errmsg *err);

/* Adds a notice for each fresh entry of the store that the Lua policy overrides, and for each
 * fresh limit on running jobs that Slurm does not enforce. */
void show_shortfalls(const struct view *view, struct words *notices);

#endif
