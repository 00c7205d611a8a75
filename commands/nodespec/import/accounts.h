/* accounts.h: accounts.sh, which gives slurmdbd the accounts, the users and all limits. */
#ifndef NODESPEC_IMPORT_ACCOUNTS_H
#define NODESPEC_IMPORT_ACCOUNTS_H

#include "commands/nodespec/import/site.h"

void accounts_add_script(struct site *site);

#endif
