/* history.h: what the old accounting logs say of who submits, in which group and which accounts.
 * Torque took any account, and nothing else tells which are in use. */
#ifndef NODESPEC_IMPORT_HISTORY_H
#define NODESPEC_IMPORT_HISTORY_H

#include "commands/nodespec/import/site.h"

/* Adds each user of the newest logs to the credentials, with logged_group and logged_accounts. */
void history_read(struct site *site);

#endif
