/* qos.h: the QOS of the new site: one on each partition for its limits, and those that jobs get. */
#ifndef NODESPEC_IMPORT_QOS_H
#define NODESPEC_IMPORT_QOS_H

#include "commands/nodespec/import/site.h"

/* Completes the limits of every QOS, says which each user may use and gets by default, and sets up
 * preemption. It comes after the people are planned. */
void qos_plan(struct site *site);
/* Adds qos.sh, which only makes them. */
void qos_add_script(struct site *site);
/* Writes the commands that give them their settings. */
void qos_write_settings(const struct site *site, struct builder *script);

#endif
